import type { Format, FormatInput, Sink } from '../../format';
import { MAX_STRAY_LINES } from '../syntax/items';
import { type Attributes, readXml, type XmlListener } from '../syntax/xml';
import { readGinkgoTimeline } from './ginkgo';
import { readObservations } from './observations';
import { countLineEnds, OutputAllowance, type Passage, passageText } from './passages';
import {
  type Outcome,
  parseStamp,
  type ReportedCase,
  type ReportedSuite,
  suiteDocuments,
} from './suite';

const ROOT = /(?:^|\?>|-->|\]>)[ \t]*(<testsuites?[\s>/])/m;
const FAILURES = new Set(['failure', 'error']);
/** Surefire's names for the failed tries of a test that passed in the end. */
const EARLIER_TRIES = new Set(['flakyFailure', 'flakyError']);
const STATUSES = new Map<string, Outcome>([
  ...['skipped', 'pending', 'disabled', 'notrun'].map((word) => [word, 'skipped'] as const),
  ...['failed', 'fail', 'panicked', 'timedout'].map((word) => [word, 'failed'] as const),
]);
const OUTPUTS = new Set(['system-out', 'system-err']);

/** Where the root element starts, or -1, also for a log that prints a report among other things. */
function rootOffset(text: string): number {
  const match = text.includes('<testsuite') ? ROOT.exec(text) : null;
  if (!match) return -1;
  const offset = match.index + match[0].length - (match[1] ?? '').length;
  const [banner = ''] = text.slice(0, offset).split(/<[?!]/, 1);
  const bannerLines = banner.split('\n').filter((line) => line.trim() !== '').length;
  return bannerLines > MAX_STRAY_LINES ? -1 : offset;
}

function seconds(text: string | undefined): number | undefined {
  // Surefire writes 1,234.5; some locales write 0,5.
  const value = Number(text?.replace(/,/g, text.includes('.') ? '' : '.') || NaN);
  return Number.isFinite(value) && value >= 0 ? value : undefined;
}

/** Most writers repeat the message in the body. */
function joinFailure(message: Passage, body: Passage[]): Passage[] {
  const [short = '', long = ''] = [[message], body].map((part) =>
    passageText(part).replace(/\s+/g, ''),
  );
  return long.includes(short) ? body : short.includes(long) ? [message] : [message, ...body];
}

class JUnitReader implements XmlListener {
  readonly cases: ReportedCase[] = [];
  private readonly suites: { line: number; suite: ReportedSuite }[] = [];
  private current: ReportedCase | null = null;
  /** The text of the open failure or output element. */
  private text: Passage[] | null = null;
  private detail = '';
  private detailLine = 0;
  private readonly allowance = new OutputAllowance();
  private isDamaged = false;

  constructor(private readonly sink: Sink) {}

  get isInsideSuite(): boolean {
    return this.suites.length > 0;
  }

  open(name: string, attributes: Attributes, line: number): void {
    if (name === 'testsuite' || name === 'testsuites') {
      const start = parseStamp(attributes.timestamp);
      const durationSec = seconds(attributes.time);
      const suite = { name: attributes.name || null, start, durationSec, cases: [] };
      this.suites.push({ line, suite });
      if (start) this.sink.noteDate(start.time);
    } else if (name === 'testcase') this.openCase(attributes, line);
    else if (!this.current && FAILURES.has(name) && this.isInsideSuite) {
      // A suite that fails outside its cases is a case of its own.
      this.openCase({ name: this.suites.at(-1)!.suite.name ?? 'Suite' }, line);
      this.open(name, attributes, line);
    } else if (!this.current) return;
    else if (FAILURES.has(name) || EARLIER_TRIES.has(name) || OUTPUTS.has(name)) {
      if (!this.text) [this.text, this.detail, this.detailLine] = [[], name, line];
    } else if (name === 'skipped' && this.current.outcome === 'passed') {
      this.current.outcome = 'skipped';
      if (attributes.message) this.current.output ??= [{ line, text: attributes.message }];
    } else if (name === 'property' && attributes.name === 'lifecycle') {
      this.current.informing = attributes.value === 'informing';
    }
    if (this.current && FAILURES.has(name)) this.current.outcome = 'failed';
  }

  addText(text: string, endLine: number): void {
    if (!this.text) return;
    const last = this.text.at(-1);
    // CDATA sections may split a text anywhere.
    if (last) last.text += text;
    else this.text.push({ line: endLine - countLineEnds(text), text });
  }

  close(name: string, attributes: Attributes): void {
    if (name === 'testsuite' || name === 'testsuites') this.closeSuite();
    else if (name === 'testcase') this.closeCase();
    else if (this.current && this.text !== null) this.closeDetail(this.current, name, attributes);
  }

  damaged(cause: string, line: number): void {
    if (this.isDamaged || !this.isInsideSuite) return;
    this.isDamaged = true;
    this.sink.problem(`Not valid XML (${cause}); test cases may be missing.`, line);
  }

  /** A case that was cut before it showed a verdict may have failed, so it is not kept. */
  closeAll(): void {
    if (this.current?.outcome === 'failed') {
      this.current.failure ??= this.text ?? [];
      this.closeCase();
    }
    while (this.isInsideSuite) this.closeSuite();
  }

  private openCase(attributes: Attributes, line: number): void {
    const { name = '', classname, file, status } = attributes;
    const isPytest = this.suites.at(-1)?.suite.name === 'pytest' || file?.endsWith('.py');
    const definedLine = Number(attributes.line) + (isPytest ? 1 : 0);
    this.closeCase();
    this.current = {
      line,
      name: name.replaceAll('\r', '\n'),
      classname: classname || undefined,
      outcome: STATUSES.get(status ?? '') ?? 'passed',
      informing: attributes.lifecycle === 'informing' || undefined,
      durationSec: seconds(attributes.time),
      start: parseStamp(attributes.timestamp ?? attributes['start-time']),
      end: parseStamp(attributes['end-time']),
      definedAt: file && definedLine > 0 ? { file, line: definedLine } : undefined,
    };
  }

  private closeDetail(test: ReportedCase, name: string, attributes: Attributes): void {
    const body = this.text ?? [];
    if (FAILURES.has(name) || EARLIER_TRIES.has(name)) {
      const message = { line: this.detailLine, text: attributes.message ?? '' };
      test.failure = [...(test.failure ?? []), ...joinFailure(message, body)];
    } else if (OUTPUTS.has(name) && this.detail === name) {
      test.output = [...(test.output ?? []), ...body];
      const text = passageText(body);
      if (text.includes('> Enter [')) Object.assign(test, readGinkgoTimeline(text));
    } else return;
    this.text = null;
  }

  private closeCase(): void {
    const test = this.current;
    if (!test) return;
    test.failure &&= this.allowance.keep(test.failure, true);
    test.output &&= this.allowance.keep(test.output, test.failure !== undefined);
    this.suites.at(-1)?.suite.cases.push(test);
    this.cases.push(test);
    this.sink.countItems(1);
    this.current = this.text = null;
  }

  private closeSuite(): void {
    const { line = 1, suite } = this.suites.pop() ?? {};
    if (suite?.cases.length) this.sink.document(suiteDocuments, line, suite);
  }
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const reader = new JUnitReader(sink);
  try {
    const lastLine = await readXml(input, rootOffset(input.head.text), reader);
    if (reader.isInsideSuite) {
      sink.problem('The report is cut short; later test cases are lost.', lastLine);
    }
  } finally {
    reader.closeAll();
    readObservations(reader.cases, sink);
  }
}

export const junitFormat: Format = {
  name: 'junit',
  recognises: (head) => rootOffset(head.text) >= 0,
  read,
};
