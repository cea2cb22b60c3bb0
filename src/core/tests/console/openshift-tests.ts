import { parseStamp } from '../../formats/documents';
import { parseGoDuration } from '../../model/time';
import { type Attempt, timingOf } from '../attempt';
import type { Dialect } from './dialect';

const VERDICT = /^(passed|failed|skipped|flaked): \(([\w.µ]+)\) (\d{4}-\S+) "(.*)"$/;
const REASON = /^(?:fail \[|flake: )/;

/** `failed: (1m4s) 2026-03-10T09:41:07 "name"`, dated when the test ended. */
export const openshiftTests: Dialect = {
  phrases: ['passed: (', 'failed: ('],
  marker: VERDICT,
  open(file) {
    const attempts: Attempt[] = [];
    let reason: string[] = [];
    return {
      push({ text, line }) {
        const [, word, duration = '', ended, quoted] = VERDICT.exec(text) ?? [];
        if (quoted === undefined) {
          if (REASON.test(text)) reason = [text];
          else if (reason.length > 0 && reason.length < 60) reason.push(text);
          return;
        }
        const durationSec = parseGoDuration(duration) ?? undefined;
        const stamp = parseStamp(ended);
        attempts.push({
          file: file.path,
          line,
          name: quoted.replace(/\\(["\\])/g, '$1'),
          outcome: word === 'flaked' ? 'flaky' : (word as Attempt['outcome']),
          failure: word === 'failed' || word === 'flaked' ? reason.join('\n') : undefined,
          durationSec,
          timing: timingOf(null, stamp && file.resolve(stamp), durationSec),
        });
        reason = [];
      },
      end: () => attempts,
    };
  },
};
