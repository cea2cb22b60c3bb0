import { objectDocuments, passageLines, stripAnsi, suiteDocuments } from '../../formats/documents';
import { groupBy } from '../../model/collections';
import { Flag, type FullRecord, wholeMessage } from '../../model/records';
import { escapeRegExp } from '../../model/text';
import type { Store } from '../../store/store';
import { readInBatches } from '../audit/audit-log';
import type { Observations } from '../observations';
import { describeReader } from './describe';
import { jsonReader, yamlReader } from './documents';
import { e2eEventReader, e2eNodeReader, e2ePodReader, kuttlEventReader } from './frameworks';
import { goPodReader } from './go-pods';
import { CONTEXT_LINES, type Page, type PrintedLine, type Printout } from './printout';
import { loneEventRowReader, lonePodRowReader, tableReader } from './tables';

const READERS = [
  ...[tableReader, describeReader, yamlReader, jsonReader],
  ...[e2eEventReader, e2ePodReader, e2eNodeReader, kuttlEventReader],
  ...[lonePodRowReader, loneEventRowReader, goPodReader],
];
export const PRINTOUT_PHRASES = READERS.flatMap(({ phrases }) => phrases);
const ANY_PHRASE = new RegExp(PRINTOUT_PHRASES.map(escapeRegExp).join('|'));
/** The whole of a command's output, quoted on one line by Go's `%q`. */
const QUOTED_OUTPUT = /"(?:NAMESPACE {3}|NAME {3}|LAST SEEN|Name: {2}|apiVersion: )/;
const PAGE_LINES = 400;
const MAX_PAGE_LINES = 1_000_000;
/** A printout that ends this near to the end of a page may go on. */
const PAGE_MARGIN = 100;

/** Reads what kubectl and test frameworks printed into logs and test reports. */
export async function observePrintouts(store: Store, into: Observations): Promise<void> {
  const near = store.range?.to ?? null;
  const keep = ({ bodies = [], events = [] }: Printout): void => {
    for (const body of bodies) into.bodies.push(body);
    for (const event of events) into.events.push(event);
  };
  for (const [file, openings] of await findOpenings(store)) {
    let [from, size] = [0, PAGE_LINES];
    for (let next = 0; next < openings.length;) {
      from = Math.max(from, openings[next]!.line);
      const to = from + size;
      const lines = (await store.readLines(file, from - CONTEXT_LINES, to)).flatMap(printedLines);
      const isCut = size < MAX_PAGE_LINES && (lines.at(-1)?.line ?? 0) > to - PAGE_MARGIN;
      const unfinished = readPage(
        { file, lines, near },
        from,
        isCut ? to - PAGE_MARGIN : Infinity,
        keep,
      );
      size = unfinished === from ? size * 4 : PAGE_LINES;
      from = unfinished ?? to + 1;
      while (unfinished === null && (openings[next]?.line ?? Infinity) < from) next++;
    }
  }
  for (const { file, data: suite } of store.documents(suiteDocuments)) {
    for (const { failure = [], output = [], failedAt, end } of suite.cases) {
      const stamp = failedAt ?? end;
      const time = stamp ? store.resolveTime(file, stamp.time, stamp.flags) : null;
      for (const passages of [failure, output]) {
        if (!passages.some(({ text }) => ANY_PHRASE.test(text))) continue;
        const lines = passageLines(passages).flatMap(({ line, text }) =>
          unquoted({ text: stripAnsi(text).trimEnd(), line, time, estimated: true }),
        );
        readPage({ file, lines, near }, 0, Infinity, keep);
      }
    }
  }
}

/** The records at which a printout opens, by file. */
async function findOpenings(store: Store): Promise<Map<string, { file: string; line: number }[]>> {
  // A `cluster-info dump` is a log whose objects were read when it was indexed.
  const dumps = new Set(store.documents(objectDocuments).map(({ file }) => file));
  const file = (path: string): boolean => !dumps.has(path);
  const ids = await store.selectInFileOrder({
    source: ['log', 'journal'],
    file,
    phrases: PRINTOUT_PHRASES,
  });
  const openings: { file: string; line: number }[] = [];
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      const opens = printedLines(record).some(({ text }) =>
        READERS.some(({ opening }) => opening.test(text)),
      );
      if (opens) openings.push({ file: record.file, line: record.line });
    }
  }
  return groupBy(
    openings.sort((a, b) => a.line - b.line),
    (opening) => opening.file,
  );
}

/** Reads from line `from` on. Gives the line of the first printout that runs past `limit`. */
function readPage(
  page: Page,
  from: number,
  limit: number,
  keep: (printout: Printout) => void,
): number | null {
  const { lines } = page;
  for (let at = 0; at < lines.length; at++) {
    const { text, line } = lines[at]!;
    if (line < from || !ANY_PHRASE.test(text)) continue;
    if (line > limit) return line;
    for (const { opening, read } of READERS) {
      const column = opening.exec(text)?.indices![1]![0];
      const printout = column === undefined ? null : read(page, at, column);
      if (!printout) continue;
      if ((lines[printout.end - 1]?.line ?? Infinity) > limit) return line;
      keep(printout);
      at = Math.max(at, printout.end - 1);
      break;
    }
  }
  return null;
}

function printedLines(record: FullRecord): PrintedLine[] {
  const { line, time, flags } = record;
  const estimated = (flags & Flag.borrowedTime) !== 0;
  return wholeMessage(record)
    .split('\n')
    .flatMap((text, index) =>
      unquoted({ text: text.trimEnd(), line: line + index, time, estimated }),
    );
}

function unquoted(printed: PrintedLine): PrintedLine[] {
  const start = printed.text.search(QUOTED_OUTPUT);
  if (start < 0 || !printed.text.includes('\\n', start)) return [printed];
  const output = printed.text
    .slice(start + 1)
    .replaceAll('\\"', '"')
    .split('\\n');
  return [printed.text.slice(0, start), ...output].map((text) => ({
    ...printed,
    text: text.trimEnd(),
  }));
}
