import { stringAt } from '../../../model/collections';
import { Flag } from '../../../model/records';
import type { Format, FormatInput, Head, Sink } from '../../format';
import { parseObject } from '../../log/json';
import { textOf, visitLines, type PhysicalLine } from '../../log/lines';
import { stripAnsi } from '../../log/scan/ansi';
import { numberAt } from '../data';
import {
  MAX_FAILURE_LENGTH,
  type Outcome,
  parseStamp,
  type ReportedCase,
  type Stamp,
  suiteDocuments,
  tidyFailure,
} from './suite';

const EVENT = /^ *\{ ?(?:"(?:Time|ImportPath)" ?: ?"[^"]*", ?)?"Action" ?: ?"[a-z-]+"/;
const OUTCOMES: Partial<Record<string, Outcome>> = {
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
};
const FRAMING = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP):)/;

interface Running {
  line: number;
  start?: Stamp;
  output: string;
}

/** The tests of one package. The package's own events go under the name ''. */
class PackageRun {
  readonly cases: ReportedCase[] = [];
  private readonly running = new Map<string, Running>();

  constructor(readonly name: string) {}

  add(event: unknown, line: number, time: Stamp | undefined): void {
    const name = stringAt(event, 'Test') ?? '';
    const action = stringAt(event, 'Action') ?? '';
    const output = stringAt(event, 'Output') ?? '';
    const test = this.running.get(name) ?? { line, start: time, output: '' };
    const outcome = OUTCOMES[action];
    if (!outcome) {
      // Output can trail a verdict, and must not start the test again.
      if (name === '' || action === 'run') this.running.set(name, test);
      if (action === 'cont') test.start = time;
      if (!FRAMING.test(output)) test.output += output;
      if (test.output.length > 4 * MAX_FAILURE_LENGTH) test.output = tidyFailure(test.output);
      return;
    }
    this.running.delete(name);
    const verdict = { line, outcome, end: time, durationSec: numberAt(event, 'Elapsed') };
    if (name !== '') return this.finish(name, test, verdict);
    if (outcome !== 'failed') return;
    // A panic or a timeout ends the package with no verdict for the tests that were running.
    for (const [each, open] of this.running) {
      const output = open.output + test.output;
      this.finish(each, { ...open, output }, { line: open.line, outcome, end: time });
    }
    this.running.clear();
    if (!this.cases.some((each) => each.outcome === 'failed'))
      this.finish(this.name, test, verdict);
  }

  private finish(name: string, test: Running, verdict: Omit<ReportedCase, 'name'>): void {
    const failure = verdict.outcome === 'failed' ? tidyFailure(test.output) : undefined;
    this.cases.push({ ...verdict, name, classname: this.name, start: test.start, failure });
  }
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const packages = new Map<string, PackageRun>();
  const readLine = (line: PhysicalLine): void => {
    const text = textOf(line);
    // An event may be glued to a cut one. Quotes are escaped in strings, so `{"` starts it.
    const start = text.lastIndexOf('{"');
    if (start < 0) return;
    const json = text.slice(start);
    const event = parseObject(json);
    if (!event || text.indexOf('{"') < start)
      sink.skipLine(line.number, 'an event is cut short or is not JSON');
    if (!event) return;
    const name = stringAt(event, 'Package') ?? '';
    const time = parseStamp(stringAt(event, 'Time'));
    const run = packages.get(name) ?? new PackageRun(name);
    packages.set(name, run);
    run.add(event, line.number, time);
    if (!stringAt(event, 'Output')) return;
    const flags = (time?.flags ?? 0) & Flag.noZone;
    const records = sink.records('log');
    records.add(line.number, line.offset, line.endOffset - line.offset, time?.time ?? NaN, flags);
    if (start > 0 || line.end - line.start < line.endOffset - line.offset) records.setText(json);
  };
  try {
    await visitLines(input, sink, readLine);
  } finally {
    for (const { name, cases } of packages.values()) {
      if (cases[0]) sink.document(suiteDocuments, cases[0].line, { name: name || null, cases });
    }
  }
}

/** The go command's own messages, such as its downloads, come first and are not JSON. */
function isMostlyEvents({ text }: Head): boolean {
  if (!text.includes('"Action"')) return false;
  const lines = stripAnsi(text)
    .split('\n')
    .filter((line) => line.trim() !== '' && !line.startsWith('go: '));
  return lines.filter((line) => EVENT.test(line)).length * 2 > lines.length;
}

/** `go test -json`. What the tests printed is also kept, as a log. */
export const goTestFormat: Format = {
  name: 'go-test',
  recognises: isMostlyEvents,
  read,
  decode(text) {
    const fields = JSON.parse(text) as Record<string, unknown>;
    return { message: stringAt(fields, 'Output')?.trimEnd() ?? '', fields };
  },
};
