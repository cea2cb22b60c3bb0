import { stripAnsi } from '../../formats/documents';
import { groupBy } from '../../model/collections';
import { Flag, type FullRecord, wholeMessage } from '../../model/records';
import type { Store } from '../../store/store';
import type { Attempt } from '../attempt';
import type { ConsoleFile, ConsoleLine, Dialect } from './dialect';
import { ginkgo } from './ginkgo';
import { goTest } from './go-test';
import { headedDialects } from './headed';
import { sharedMargin, withoutMargin } from './margin';
import { openshiftTests } from './openshift-tests';
import { pytest } from './pytest';
import { tap } from './tap';

const DIALECTS = [pytest, ginkgo, goTest, openshiftTests, tap, ...headedDialects];
const PAGE_RECORDS = 10_000;
const MARGIN_LINES = 500;
const MAX_MARGIN = 16;
/** No runner's own line is longer, and patterns then meet only bounded text. */
const MAX_LINE_LENGTH = 20_000;

/** Some harnesses put the time since their start before each line. */
const ELAPSED = /^\[\+\d+s\] ?/;

export const testPhrases: readonly string[] = [...new Set(DIALECTS.flatMap((d) => d.phrases))];

/** What the logs say of tests and of failed CI steps. */
export async function consoleAttempts(store: Store): Promise<Attempt[]> {
  const reports = new Set(store.files.filter((f) => f.format === 'go-test').map((f) => f.path));
  const hits = await store.find({ source: 'log', phrases: testPhrases });
  const found: Attempt[][] = [];
  for (const [path, records] of groupBy(hits, (record) => record.file)) {
    const marked = records.flatMap(consoleLines);
    const margins = await possibleMargins(store, path, marked);
    // The events of `go test -json` are read as a report, but know nothing of Ginkgo's specs.
    const spoken = (reports.has(path) ? [ginkgo] : DIALECTS).flatMap((dialect) => {
      const margin = margins.find((width) =>
        marked.some((line) => dialect.marker.test(withoutMargin(line, width).text)),
      );
      return margin === undefined ? [] : { dialect, margin };
    });
    if (spoken.length > 0) found.push(await readConsole(store, path, spoken));
  }
  return found.flat();
}

/**
 * Widest first, since some runners indent every line themselves. A test may print another runner's
 * output, indented, but its log does not begin that way.
 */
async function possibleMargins(
  store: Store,
  path: string,
  marked: ConsoleLine[],
): Promise<number[]> {
  if (sharedMargin(marked) === 0) return [0];
  const head = await store.readLines(path, 1, MARGIN_LINES);
  const widest = Math.min(MAX_MARGIN, sharedMargin([...marked, ...head.flatMap(consoleLines)]));
  return Array.from({ length: widest + 1 }, (_, narrower) => widest - narrower);
}

async function readConsole(
  store: Store,
  path: string,
  spoken: { dialect: Dialect; margin: number }[],
): Promise<Attempt[]> {
  const file: ConsoleFile = {
    path,
    resolve: ({ time, flags }) => store.resolveTime(path, time, flags),
  };
  const readers = spoken.map(({ dialect, margin }) => ({ reader: dialect.open(file), margin }));
  for (const { firstId, count } of store.segments({ file: path })) {
    for (let done = 0; done < count; done += PAGE_RECORDS) {
      const length = Math.min(PAGE_RECORDS, count - done);
      const records = await store.read(Array.from({ length }, (_, i) => firstId + done + i));
      for (const line of records.flatMap(consoleLines)) {
        for (const { reader, margin } of readers) reader.push(withoutMargin(line, margin));
      }
    }
  }
  return readers.flatMap(({ reader }) => reader.end());
}

function consoleLines(record: FullRecord): ConsoleLine[] {
  const { line, time, flags, level } = record;
  return wholeMessage(record)
    .split('\n')
    .map((text, index) => ({
      text: stripAnsi(withoutMiddle(text)).replace(ELAPSED, '').trimEnd(),
      line: line + index,
      level: index === 0 ? level : undefined,
      time: flags & Flag.borrowedTime ? null : time,
    }));
}

function withoutMiddle(text: string): string {
  const half = MAX_LINE_LENGTH / 2;
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, half - 3)} … ${text.slice(-half)}` : text;
}
