import { failedAccount } from '../account';
import { UNTIMED } from '../attempt';
import { type ConsoleLine, type Dialect, Transcript } from './dialect';

/** A runner that prints each failure under a heading, and names no test that passed. */
interface Runner extends Pick<Dialect, 'phrases' | 'marker'> {
  /** Its groups, joined, are the test's name. */
  heading: RegExp;
  /** Where a heading that goes on over several lines ends. */
  headingEnd?: RegExp;
  /** Headings count only from here on. */
  start?: RegExp;
  end: RegExp;
}

const MAX_HEADING_LINES = 8;

const jest: Runner = {
  phrases: ['Test Suites: '],
  marker: /^Test Suites: +\d+ failed/,
  heading: /^ {2}● (?!Console$|.*Warning:?$)(.+)$/,
  end: /^ {2}● |^\S/,
};

const vitest: Runner = {
  phrases: [' Test Files '],
  marker: /^ Test Files +\d+ failed/,
  heading: /^ FAIL +(?:\S+ +)?(?:\S+ > (.+)|(\S+) \[ \S+ \])$/,
  end: /^⎯/,
};

/** Cypress prints the same. */
const mocha: Runner = {
  phrases: [' failing'],
  marker: /^ {2}\d+ failing$/,
  start: /^ {2}\d+ failing$/,
  heading: /^ {2}\d+\) (.+)$/,
  headingEnd: /:$/,
  end: /^ {0,2}\S/,
};

const unittest: Runner = {
  phrases: ['FAILED (failures=', 'FAILED (errors='],
  marker: /^FAILED \((?:failures|errors)=\d/,
  start: /^={70}$/,
  heading: /^(?:FAIL|ERROR): (.+?)(?: \([\w.]+\).*)?$/,
  end: /^={70}$|^Ran \d+ tests? in /,
};

const cargo: Runner = {
  phrases: ['test result: FAILED'],
  marker: /^test result: FAILED/,
  heading: /^---- (.+) stdout ----$/,
  end: /^failures:$|^test result: |^---- .+ stdout end ----$/,
};

const surefire: Runner = {
  phrases: ['<<< FAILURE!', '<<< ERROR!'],
  marker: /<<< (?:FAILURE|ERROR)!/,
  heading:
    /^(?:\[ERROR\] )?(?!Tests run: )(?:[\w$]+\.)*([\w$].*?)(?:\([\w.]*\))? +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
  end: /^\[(?:INFO|WARNING|ERROR)\]|^(?:Running |Results ?:|Tests run: )/,
};

const gradle: Runner = {
  phrases: [' tests completed, '],
  marker: /^\d+ tests completed, \d+ failed/,
  heading: /^\w[\w.$ ]* > (.+) FAILED$/,
  end: /^\S/,
};

function toDialect({ phrases, marker, heading, headingEnd, start, end }: Runner): Dialect {
  return {
    phrases,
    marker,
    open({ path: file }) {
      const failures: { line: number; title: string[]; output: Transcript }[] = [];
      let current: (typeof failures)[number] | null = null;
      let hasStarted = !start;
      const isInHeading = (title: string[]): boolean =>
        title.length < MAX_HEADING_LINES && headingEnd?.test(title.at(-1)!) === false;
      return {
        push(line: ConsoleLine) {
          const named = hasStarted && heading.exec(line.text);
          if (named) {
            const title = [named.slice(1).join('')];
            failures.push((current = { line: line.line, title, output: new Transcript() }));
          } else if (end.test(line.text)) {
            current = null;
            hasStarted = !start || start.test(line.text);
          } else if (current && isInHeading(current.title)) current.title.push(line.text.trim());
          else current?.output.push(line);
        },
        end: () =>
          failures.map(({ line, title, output }) => ({
            ...{ file, line, outcome: 'failed' as const, timing: UNTIMED },
            // Spelt as in their JUnit reports.
            name: title.join(' ').replace(/ › /g, ' ').replace(/:$/, ''),
            ...failedAccount(file, output.lines),
          })),
      };
    },
  };
}

export const headedDialects = [jest, vitest, mocha, unittest, cargo, surefire, gradle].map(
  toDialect,
);
