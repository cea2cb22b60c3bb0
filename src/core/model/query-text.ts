import { TEXT_FIELDS, type TimeRange } from './records';
import { toIso } from './time';

/** The fields that a query can test and count by. `after` and `before` can only test. */
export const QUERY_FIELDS = ['source', 'file', 'code', 'duration', ...TEXT_FIELDS] as const;

const BARE_VALUE = /^[\w./@:=,+-]+$/;

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** A term that matches exactly `value`, whatever it holds; null matches records without the field. */
export function term(field: string, value: string | number | null): string {
  if (value === null || value === '') return `-${field}:*`;
  return `${field}:${BARE_VALUE.test(String(value)) ? value : quote(String(value))}`;
}

/** Terms that match all of `range`. */
export function during(range: TimeRange): string {
  return `after:${toIso(range.from)} before:${toIso(range.to + 1)}`;
}
