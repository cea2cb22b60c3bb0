import type { TextField } from '../../model/records';
import type { Filter, SegmentFilter, TextMatch } from '../store';
import { TEXT_FIELDS } from '../../model/records';

export type ValueTest = ((value: string) => boolean) | { prefix: string; whole: boolean };

/** What both a query and a rule's filter become. Bounds are inclusive. */
export type Condition =
  | { kind: 'all' | 'any'; of: Condition[] }
  | { kind: 'not'; of: Condition }
  | { kind: 'segment'; property: 'file' | 'source'; test: (value: string) => boolean }
  | { kind: 'field'; field: TextField; test: ValueTest }
  | { kind: 'time' | 'duration'; min: number; max: number }
  | { kind: 'code' | 'flags'; test: (value: number) => boolean }
  | { kind: 'phrases'; phrases: readonly string[] }
  | { kind: 'literal'; text: string }
  | { kind: 'pattern'; pattern: RegExp };

export function toCondition(filter: Filter): Condition {
  const { namePrefix: prefix, code, anyFlag, minDurationSec, phrases } = filter;
  const of = segmentConditions(filter);
  for (const field of TEXT_FIELDS) {
    const match = filter[field];
    if (match !== undefined) of.push({ kind: 'field', field, test: toTextTest(match) });
  }
  if (prefix) of.push({ kind: 'field', field: 'name', test: { prefix, whole: false } });
  if (code) of.push({ kind: 'code', test: code });
  if (anyFlag !== undefined) of.push({ kind: 'flags', test: (flags) => (flags & anyFlag) !== 0 });
  if (minDurationSec !== undefined) {
    of.push({ kind: 'duration', min: minDurationSec, max: Infinity });
  }
  if (phrases) of.push({ kind: 'phrases', phrases });
  return { kind: 'all', of };
}

export function toTextTest(match: TextMatch): (value: string) => boolean {
  if (typeof match === 'function') return match;
  const wanted = new Set(typeof match === 'string' ? [match] : match);
  return (value) => wanted.has(value);
}

function segmentConditions({ source, file, from, to }: SegmentFilter): Condition[] {
  const of: Condition[] = [];
  if (source !== undefined)
    of.push({ kind: 'segment', property: 'source', test: toTextTest(source) });
  if (file !== undefined) of.push({ kind: 'segment', property: 'file', test: toTextTest(file) });
  if (from !== undefined || to !== undefined) {
    of.push({ kind: 'time', min: from ?? -Infinity, max: to ?? Infinity });
  }
  return of;
}
