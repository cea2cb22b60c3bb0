import { groupBy } from '../../model/collections';
import type { Finding } from '../../model/findings';
import { templateOf } from '../../model/template';
import type { TestResult } from '../../model/tests';

/** Up to this many failures get a finding each. */
const MAX_SEPARATE = 25;
const CLOCK_SLACK_MS = 5000;
const RUNNER_LINE =
  /^(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS|SKIP): |(?:Failed|FAIL|PASS)$|FAIL\s|exit status \d+$|\$ |Traceback \(most|Process completed with exit code)/;
const SAYS_NOTHING = /^(?:\S+\.\w+:\d+:?|[\W_]+)$/;
const GO_TEST_LINE = /^\w+_test\.go:\d+: ./;
const GINKGO_SUITE = /Ran \d+ of \d+ Specs|^FAIL! -- /m;
const PHASE = /^Run multi-stage test (?:(?:pre|test|post) phase|\S+)$/;
const ERROR_LINE =
  /^E {2,}\S|^\[(?:FAILED|PANICKED|TIMEDOUT)\]|^[\w.]+(?:Error|Exception)\b|^(?:error|panic|fatal):|^fail \[/i;

/** Failed tests that no finding explains, less those that only pass a child's failure on. */
export function unexplainedTests(
  tests: readonly TestResult[],
  findings: readonly Finding[],
): TestResult[] {
  const explained = new Set(findings.flatMap(({ explains }) => explains));
  const failed = tests.filter(({ status }) => status === 'failed');
  const parents = new Set(failed.flatMap(ancestorsOf));
  const real = failed.filter(({ kind, informing }) => kind === 'test' && !informing);
  const steps = failed.filter(({ kind, name }) => kind === 'step' && !PHASE.test(name));
  const onlyPassesOn = (test: TestResult): boolean => {
    if (test.kind === 'step') {
      if (PHASE.test(test.name)) return real.length + steps.length > 0;
      return real.some((child) => ranInside(child, test));
    }
    if (parents.has(`${test.classname}\0${test.name}`)) return ownLines(test).length === 0;
    return /^Test\w*$/.test(test.name) && real.length > 1 && GINKGO_SUITE.test(test.failure ?? '');
  };
  return failed.filter((test) => !explained.has(test.id) && !onlyPassesOn(test));
}

function ancestorsOf({ classname, name }: TestResult): string[] {
  if (!name.startsWith('Test')) return [];
  return Array.from(name.matchAll(/\//g), ({ index }) => `${classname}\0${name.slice(0, index)}`);
}

function ranInside(child: TestResult, step: TestResult): boolean {
  if (step.failure?.includes(child.name)) return true;
  // Prow keeps what a step wrote in a folder of the step's name.
  const folders = child.file.split(/[/!]/).slice(1, -1);
  const stepName = step.name.replace(/ container \S+$/, '');
  if (folders.some((folder) => folder.includes('-') && stepName.endsWith(`-${folder}`)))
    return true;
  if (step.start === null || step.end === null || child.end === null) return false;
  return child.end >= step.start && child.end <= step.end + CLOCK_SLACK_MS;
}

function ownLines({ failure }: TestResult): string[] {
  const lines = (failure ?? '').split('\n').map((line) => line.slice(0, 1000).trim());
  return lines.filter((line) => line !== '' && !RUNNER_LINE.test(line));
}

/** The line of the failure text that says most. A step's text is the end of its output. */
export function headlineOf(test: TestResult): string {
  const lines = ownLines(test).filter((line) => !SAYS_NOTHING.test(line));
  const isTelling = (line: string): boolean => ERROR_LINE.test(line);
  if (test.kind === 'step') return lines.findLast(isTelling) ?? lines.at(-1) ?? '';
  const telling = lines.findIndex(isTelling);
  // `go test` prints what a test logged first, and its failure last.
  const logged = lines.findLastIndex((line) => GO_TEST_LINE.test(line));
  const index = telling >= 0 ? telling : Math.max(0, logged);
  const line = lines[index]?.replace(/^E {2,}/, '') ?? '';
  // Gomega and testify put the substance on the lines below.
  return /(?::|Expected)$/.test(line)
    ? [line, ...lines.slice(index + 1, index + 4)].join(' ')
    : line;
}

/** One test a group while they are few; then by like failure text, and the remainder together. */
export function groupFailures(tests: TestResult[]): TestResult[][] {
  if (tests.length <= MAX_SEPARATE) return tests.map((test) => [test]);
  const byText = groupBy(tests, (test) => `${test.informing} ${templateOf(headlineOf(test))}`);
  const groups = [...byText.values()].sort((a, b) => b.length - a.length);
  const rest = groupBy(groups.slice(MAX_SEPARATE).flat(), ({ informing }) => informing);
  return [...groups.slice(0, MAX_SEPARATE), ...rest.values()];
}
