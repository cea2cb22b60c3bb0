import { failedAccount, joinLines } from '../account';
import { type Attempt, deriveTiming } from '../attempt';
import { type Dialect, Transcript } from './dialect';

const VERDICT =
  /^(not )?ok \d+ (?:- )?(.+?)(?: (?:in |# in )(\d+) ?(ms|sec))?(?: # (skip|todo|timeout)\b.*)?$/i;

/** The Test Anything Protocol, which bats writes in CI. A test's output follows it, behind `#`. */
export const tap: Dialect = {
  phrases: ['not ok '],
  marker: /^not ok \d+ \S/,
  open({ path: file }) {
    const tests: { attempt: Attempt; output: Transcript }[] = [];
    let output: Transcript | null = null;
    return {
      push(line) {
        const [, not, name, length, unit, directive = ''] = VERDICT.exec(line.text) ?? [];
        if (!name)
          return /^[# ]/.test(line.text)
            ? output?.push({ ...line, text: line.text.replace(/^# ?/, '') })
            : undefined;
        const durationSec = length ? Number(length) / (unit === 'ms' ? 1000 : 1) : undefined;
        const outcome = /skip|todo/i.test(directive) ? 'skipped' : not ? 'failed' : 'passed';
        const timing = deriveTiming(null, line.time, durationSec);
        output = new Transcript();
        tests.push({
          attempt: { file, line: line.line, name, outcome, durationSec, timing },
          output,
        });
      },
      end: () =>
        tests.map(({ attempt, output: { lines } }) => ({
          ...attempt,
          ...(attempt.outcome === 'failed'
            ? failedAccount(file, lines)
            : { output: joinLines(lines) }),
        })),
    };
  },
};
