import { failedAccount } from '../account';
import { type Attempt, UNTIMED } from '../attempt';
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
  /** Under a heading, shows that it is a suite's and only sums up. */
  tally?: RegExp;
  /** Opens a list, in the headings' words, of the tests that passed when run again. */
  flakyList?: RegExp;
  /** Spells a name as the runner's JUnit report does. */
  rename?: (title: string) => string;
}

const MAX_HEADING_LINES = 8;

const jest: Runner = {
  phrases: ['Test Suites: '],
  marker: /^Test Suites: +\d+ failed/,
  heading: /^ {2}● (?!Console$|.*Warning:?$)(.+)$/,
  end: /^ {2}● |^\S/,
  rename: (title) => title.replace(/ › /g, ' '),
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

const rspec: Runner = {
  phrases: [' example, ', ' examples, '],
  marker: /^\d+ examples?, [1-9]\d* failures?/,
  start: /^Failures:$/,
  heading: /^ {2}\d+\) (.+)$/,
  end: /^\S/,
};

const PLAYWRIGHT_HEADING = /^ {2}\d+\) (?:\[.+?\] › )?\S+:\d+:\d+ › (.*[^ ─])[ ─]*$/;

const playwright: Runner = {
  phrases: [' › '],
  marker: PLAYWRIGHT_HEADING,
  heading: PLAYWRIGHT_HEADING,
  end: /^ {0,2}\S|^ {4}Retry #\d/,
  flakyList: /^ {2}\d+ flaky$/,
};

/** As it prints to a terminal. Elsewhere it writes TAP. */
const bats: Runner = {
  phrases: ['in test file '],
  marker: /^ {3,4}\(?in test file \S+, line \d+\)$/,
  heading: /^ ✗ (.+?)(?: \[\d+\])?$/,
  end: /^ ?\S/,
};

const robot: Runner = {
  phrases: ['| FAIL |'],
  marker: /^.{70}\| FAIL \|$/,
  heading: /^(?=.{70}\| FAIL \|$)(.+?)(?: :: .*| +)\| FAIL \|$/,
  end: /^(?:-{78}|={78})$/,
  tally: /^\d+ (?:critical )?(?:test|task)s?(?: total)?, \d+ passed, /,
};

function toDialect(runner: Runner): Dialect {
  const { phrases, marker, heading, headingEnd, start, end, tally, flakyList, rename } = runner;
  return {
    phrases,
    marker,
    open({ path: file }) {
      const failures: { line: number; title: string[]; output: Transcript }[] = [];
      let current: (typeof failures)[number] | null = null;
      let hasStarted = !start;
      const flaky: string[] = [];
      let isInFlakyList = false;
      const isInHeading = (title: string[]): boolean =>
        title.length < MAX_HEADING_LINES && headingEnd?.test(title.at(-1)!) === false;
      return {
        push(line: ConsoleLine) {
          if (isInFlakyList && !end.test(line.text)) flaky.push(line.text.replace(/ ─+$/, ''));
          else isInFlakyList = flakyList?.test(line.text) ?? false;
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
          failures
            .filter(({ output }) => !output.lines.some(({ text }) => tally?.test(text)))
            .map(({ line, title, output }): Attempt => {
              const name = title.join(' ').replace(/:$/, '');
              return {
                ...{ file, line, name: rename?.(name) ?? name, timing: UNTIMED },
                outcome: flaky.some((text) => text.endsWith(` › ${name}`)) ? 'flaky' : 'failed',
                ...failedAccount(file, output.lines),
              };
            }),
      };
    },
  };
}

export const headedDialects = [
  jest,
  vitest,
  mocha,
  playwright,
  unittest,
  cargo,
  surefire,
  gradle,
  bats,
  robot,
  rspec,
].map(toDialect);
