import { stripAnsi } from '../../formats/documents';
import { groupBy } from '../../model/collections';
import { Flag, type FullRecord, wholeMessage } from '../../model/records';
import type { Store } from '../../store/store';
import type { Attempt } from '../attempt';
import type { ConsoleFile, ConsoleLine, Dialect } from './dialect';
import { ginkgo } from './ginkgo';
import { goTest } from './go-test';
import { headedDialects } from './headed';
import { openshiftTests } from './openshift-tests';
import { pytest } from './pytest';
import { tap } from './tap';

const DIALECTS = [pytest, ginkgo, goTest, openshiftTests, tap, ...headedDialects];
const PAGE_RECORDS = 10_000;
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
    const lines = records.flatMap(consoleLines);
    // The events of `go test -json` are read as a report, but know nothing of Ginkgo's specs.
    const spoken = (reports.has(path) ? [ginkgo] : DIALECTS).filter(({ marker }) =>
      lines.some(({ text }) => marker.test(text)),
    );
    if (spoken.length > 0) found.push(await readConsole(store, path, spoken));
  }
  return found.flat();
}

async function readConsole(store: Store, path: string, dialects: Dialect[]): Promise<Attempt[]> {
  const file: ConsoleFile = {
    path,
    resolve: ({ time, flags }) => store.resolveTime(path, time, flags),
  };
  const readers = dialects.map((dialect) => dialect.open(file));
  for (const { firstId, count } of store.segments({ file: path })) {
    for (let done = 0; done < count; done += PAGE_RECORDS) {
      const length = Math.min(PAGE_RECORDS, count - done);
      const records = await store.read(Array.from({ length }, (_, i) => firstId + done + i));
      for (const line of records.flatMap(consoleLines)) {
        for (const reader of readers) reader.push(line);
      }
    }
  }
  return readers.flatMap((reader) => reader.end());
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
