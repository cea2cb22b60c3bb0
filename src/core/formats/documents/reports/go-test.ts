import { stringAt } from '../../../model/collections';
import { Flag } from '../../../model/records';
import type { Format, FormatInput, Head, Sink } from '../../format';
import { parseObject } from '../../log/json';
import { lineText, visitLines, type PhysicalLine } from '../../log/lines';
import { stripAnsi } from '../../log/scan/ansi';
import { PackageRun, Printout } from './go-package';
import { OutputAllowance } from './passages';
import { parseStamp, suiteDocuments } from './suite';

const EVENT = /^ *\{ ?(?:"(?:Time|ImportPath|Package|Test)" ?: ?"[^"]*", ?)*"Action" ?: ?"[a-z-]+"/;
const CUT_EVENT = 'an event is cut short or is not JSON';
const BUILD_HEADING = /^# (\S+)/;
const BUILD_FAILED = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/;

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const packages = new Map<string, PackageRun>();
  const allowance = new OutputAllowance();
  /** What the compiler said, by package. */
  const builds = new Map<string, Printout>();
  let build: Printout | undefined;
  const packageNamed = (name: string): PackageRun => {
    if (!packages.has(name)) packages.set(name, new PackageRun(name, allowance));
    return packages.get(name)!;
  };
  const readBuildLine = (text: string, line: number): void => {
    const heading = BUILD_HEADING.exec(text)?.[1];
    const failed = BUILD_FAILED.exec(text)?.[1];
    if (heading) builds.set(heading.replace(/_test$/, ''), (build = new Printout()));
    // A package also fails when one that it imports does not compile.
    if (failed) packageNamed(failed).failBuild(builds.get(failed) ?? build, text, line);
    else build?.append(text, line);
  };
  const readLine = (line: PhysicalLine): void => {
    const text = lineText(line);
    // An event may be glued to a cut one. In a string a quote is escaped, or ends it.
    const start = Array.from(text.matchAll(/\{ ?"\w+" ?:/g)).at(-1)?.index ?? -1;
    // Before Go 1.24 the compiler's messages are not JSON.
    if (start < 0 && text.startsWith('{')) return sink.skipLine(line.number, CUT_EVENT);
    if (start < 0) return readBuildLine(`${text}\n`, line.number);
    const json = text.slice(start);
    const event = parseObject(json);
    if (!event || text.indexOf('{') < start) sink.skipLine(line.number, CUT_EVENT);
    if (!event) return;
    const time = parseStamp(stringAt(event, 'Time'));
    const output = stringAt(event, 'Output') ?? '';
    if ('ImportPath' in event || BUILD_FAILED.test(output)) readBuildLine(output, line.number);
    else packageNamed(stringAt(event, 'Package') ?? '').add(event, line.number, time);
    if (!output) return;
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

const GO_COMMAND_LINE = /^(?:go: |# \S|\S+\.go:\d+:\d+: |FAIL\s)/;

/** The go command's own messages, such as its downloads, come first and are not JSON. */
function isMostlyEvents({ text }: Head): boolean {
  if (!text.includes('"Action"')) return false;
  const lines = stripAnsi(text)
    .split('\n')
    .filter((line) => line.trim() !== '' && !GO_COMMAND_LINE.test(line));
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
