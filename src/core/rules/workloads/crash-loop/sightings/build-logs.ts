import { parseObjects } from '../../../../formats/documents';
import { groupBy } from '../../../../model/collections';
import type { FullRecord } from '../../../../model/records';
import type { Store } from '../../../../store/store';
import { readRows, rowsWith } from '../../records';
import { describedPod } from './describe';
import { eventSightings, podStatuses } from './objects';
import { printedAt } from './printed';
import type { Sighting } from './sighting';
import { podRow } from './tables';

const TABLE_PHRASE = ' RESTARTS ';
const DESCRIBE_PHRASE = 'Restart Count:';
const OBJECT_PHRASE = 'restartCount';
export const PRINTED_PHRASES = [TABLE_PHRASE, DESCRIBE_PHRASE, OBJECT_PHRASE];

/** A job that polls prints the same thing many times, and the last ones count. */
const MAX_PRINTOUTS = 200;
const MAX_TABLE_LINES = 500;
const DESCRIBE_LINES = 500;
/** Reaches the start of a printed list from any pod in it. */
const OBJECT_LINES = 30_000;
const NAMESPACE_FLAG = /\b(?:kubectl|oc)\b.{0,200}? (?:-n|--namespace)[ =]([a-z0-9-]+)(?: |$)/;
const OBJECT_START = /^(?:\{|apiVersion: \S+)\s*$/;

/** What kubectl printed into any log. */
export async function printedSightings(store: Store): Promise<Sighting[]> {
  const rows = (await rowsWith(store, PRINTED_PHRASES)).filter(({ source }) => source === 'log');
  const hits = await readRows(store, rows.slice(-MAX_PRINTOUTS * 50));
  const matching = (pattern: RegExp): FullRecord[] =>
    hits.filter(({ message }) => pattern.test(message)).slice(-MAX_PRINTOUTS);
  const found: Sighting[][] = [];
  for (const header of matching(/\bREADY +STATUS +RESTARTS /)) {
    found.push(await readTable(store, header));
  }
  const described = new Set<number>();
  for (const { file, line } of matching(/^\s*Restart Count:\s+[1-9]/)) {
    const lines = await store.readLines(file, line - DESCRIBE_LINES, line + DESCRIBE_LINES);
    const start = lines.findLastIndex(
      (each, index) =>
        each.line < line &&
        /^\s*Name:\s/.test(each.message) &&
        /^\s*Namespace:\s/.test(lines[index + 1]?.message ?? ''),
    );
    if (start < 0 || described.has(lines[start]!.id)) continue;
    described.add(lines[start]!.id);
    found.push(describedPod(lines.slice(start)));
  }
  const restarted = matching(/^\s*"?restartCount"?: [1-9]/);
  for (const [file, counts] of groupBy(restarted, (record) => record.file)) {
    found.push(await readObjects(store, file, counts));
  }
  return found.flat();
}

async function readTable(store: Store, { file, line }: FullRecord): Promise<Sighting[]> {
  const rows: Sighting[] = [];
  const [command] = await store.readLines(file, line - 1, line - 1);
  const namespace = NAMESPACE_FLAG.exec(command?.message ?? '')?.[1] ?? null;
  const page = 25;
  for (let from = line + 1; from < line + MAX_TABLE_LINES; from += page) {
    const records = await store.readLines(file, from, from + page - 1);
    for (const record of records) {
      const row = podRow(record);
      if (!row) return rows;
      rows.push({ ...row, namespace: row.namespace ?? namespace });
    }
    if (records.length === 0) break;
  }
  return rows;
}

/** Pods and Events from `-o yaml`, `-o json` or `cluster-info dump`. */
async function readObjects(store: Store, file: string, counts: FullRecord[]): Promise<Sighting[]> {
  const numbers = counts.map(({ line }) => line).sort((a, b) => a - b);
  const found: Sighting[][] = [];
  let readTo = 0;
  for (const number of numbers) {
    if (number <= readTo) continue;

    const records = await store.readLines(
      file,
      Math.max(readTo + 1, number - OBJECT_LINES),
      number + OBJECT_LINES,
    );
    readTo = number + OBJECT_LINES;
    const starts = records.flatMap((record, index) =>
      OBJECT_START.test(record.message) ? index : [],
    );
    starts.forEach((start, index) => {
      found.push(objectSightings(records.slice(start, starts[index + 1]), file));
    });
  }
  return found.flat();
}

function objectSightings(records: FullRecord[], file: string): Sighting[] {
  const first = records[0]!;
  const isJson = first.message.startsWith('{');
  const end = records.findIndex(({ message }, index) =>
    isJson ? message.startsWith('}') : index > 0 && !/^(?:\s|- |\w+:(?: |$))/.test(message),
  );
  const lines: string[] = [];
  for (const { line, message } of end < 0 ? records : records.slice(0, end + Number(isJson))) {
    message.split('\n').forEach((text, index) => (lines[line - first.line + index] = text));
  }
  const text = lines.join('\n');
  if (!/restartCount|BackOff/.test(text)) return [];
  return parseObjects(text, first.line).flatMap(({ object, event, line }): Sighting[] => {
    if (event) return eventSightings(event, { file, line });
    if (object?.kind !== 'Pod') return [];
    return podStatuses(object, file).map((status) => ({ ...status, time: printedAt(first) }));
  });
}
