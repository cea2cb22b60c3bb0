import { parseStamp } from '../../formats/documents';
import { parseGoDuration } from '../../model/time';
import { failedAccount, joinLines } from '../account';
import { type Attempt, deriveTiming } from '../attempt';
import { type Dialect, Transcript } from './dialect';

const VERDICT = /^(passed|failed|skipped|flaked): \(([\w.µ]+)\) (\d{4}-\S+) "(.*)"$/;
const REASON = /^(?:fail \[|flake: )/;

/** `failed: (1m4s) 2026-03-10T09:41:07 "name"`, dated when the test ended. */
export const openshiftTests: Dialect = {
  phrases: ['passed: (', 'failed: ('],
  marker: VERDICT,
  open(file) {
    const attempts: Attempt[] = [];
    let output = new Transcript();
    return {
      push(printed) {
        const { text, line } = printed;
        const [, word, duration = '', ended, quoted] = VERDICT.exec(text) ?? [];
        if (quoted === undefined) {
          // A test's output is held back until it ends, and printed in one piece.
          if (text.startsWith('started: ')) output = new Transcript();
          else output.push(printed);
          return;
        }
        const durationSec = parseGoDuration(duration) ?? undefined;
        const stamp = parseStamp(ended);
        const { lines } = output;
        const reasonAt = lines.findLastIndex((each) => REASON.test(each.text));
        const hasFailed = word === 'failed' || word === 'flaked';
        attempts.push({
          file: file.path,
          line,
          name: quoted.replace(/\\(["\\])/g, '$1'),
          outcome: word === 'flaked' ? 'flaky' : (word as Attempt['outcome']),
          ...(hasFailed
            ? failedAccount(file.path, reasonAt < 0 ? [] : lines.slice(reasonAt), lines)
            : { output: joinLines(lines) }),
          durationSec,
          timing: deriveTiming(null, stamp && file.resolve(stamp), durationSec),
        });
        output = new Transcript();
      },
      end: () => attempts,
    };
  },
};
