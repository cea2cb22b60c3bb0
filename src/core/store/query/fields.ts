import { closest } from 'fastest-levenshtein';
import { QUERY_FIELDS } from '../../model/query-text';
import { SOURCES, type TextField } from '../../model/records';
import { parseGoDuration, parseInstant } from '../../model/time';
import type { Condition, ValueTest } from './condition';
import { justBefore } from './order';

export const TERM_FIELDS: readonly string[] = [...QUERY_FIELDS, 'after', 'before'];

/** Their values come in any case; names of objects do not. */
const ANY_CASE: readonly string[] = ['level', 'verb', 'stage', 'reason', 'kind'];
const COMPARISON = /^(>=|<=|>|<|=)?(.*)$/s;

export function unknownFieldMessage(field: string, known: readonly string[]): string {
  return `Unknown field "${field}". Did you mean "${closest(field.toLowerCase(), known)}"?`;
}

/** The condition for `field:value`, or what is wrong with the value. A quoted `*` is no wildcard. */
export function fieldCondition(field: string, value: string, quoted: boolean): Condition | string {
  switch (field) {
    case 'after':
    case 'before':
      return timeCondition(field, value);
    case 'code':
      return codeCondition(value);
    case 'duration':
      return durationCondition(value);
    case 'source': {
      const test = matcher(value.toLowerCase(), quoted);
      if (!SOURCES.some(test)) return `A source is one of ${SOURCES.join(', ')}.`;
      return { kind: 'segment', property: 'source', test };
    }
    case 'file':
      return { kind: 'segment', property: 'file', test: fileTest(value, quoted) };
    default:
      return { kind: 'field', field: field as TextField, test: valueTest(field, value, quoted) };
  }
}

function timeCondition(field: 'after' | 'before', value: string): Condition | string {
  const time = parseInstant(value);
  if (time === null) return 'Write a time in ISO 8601, such as 2026-03-10T09:30:00Z.';
  return field === 'after'
    ? { kind: 'time', min: justBefore(time), max: Infinity }
    : { kind: 'time', min: -Infinity, max: justBefore(time) };
}

function codeCondition(value: string): Condition | string {
  const [, operator, operand = ''] = COMPARISON.exec(value)!;
  if (!operator && /^(?:[\dx]{3}|\d{0,2}\*)$/i.test(operand)) {
    const shape = new RegExp(`^${operand.replace(/x/gi, '.').replace('*', '')}`);
    return { kind: 'code', test: (code) => code > 0 && shape.test(String(code)) };
  }
  if (!/^\d{3}$/.test(operand)) return 'Write a code as 404, 5xx or >=400.';
  const { min, max } = bounds(operator, Number(operand), 1);
  return { kind: 'code', test: (code) => code > 0 && code >= min && code <= max };
}

function durationCondition(value: string): Condition | string {
  if (value === '*') return { kind: 'duration', min: -Infinity, max: Infinity };
  const [, operator, operand = ''] = COMPARISON.exec(value)!;
  const seconds = /^\d+(?:\.\d+)?$/.test(operand) ? Number(operand) : parseGoDuration(operand);
  if (seconds === null) return 'Write a duration as >1s, <=250ms or >1m30s.';
  // Durations are differences of microsecond stamps, so they carry rounding noise below that.
  const { min, max } = bounds(operator, seconds, 1e-6);
  return { kind: 'duration', min: min - 5e-7, max: max + 5e-7 };
}

function bounds(operator = '=', value: number, step: number): { min: number; max: number } {
  const gap = operator.endsWith('=') ? 0 : step;
  return {
    min: operator.startsWith('<') ? -Infinity : value + gap,
    max: operator.startsWith('>') ? Infinity : value - gap,
  };
}

/** A path matches whole; an unquoted one may also leave out leading folders. */
function fileTest(value: string, quoted: boolean): (path: string) => boolean {
  const tests = [value, ...(quoted ? [] : [`*/${value}`, `*!${value}`])].map((pattern) =>
    matcher(pattern, quoted),
  );
  return (path) => tests.some((test) => test(path));
}

function valueTest(field: string, value: string, quoted: boolean): ValueTest {
  if (ANY_CASE.includes(field)) {
    const test = matcher(value.toLowerCase(), quoted);
    return (candidate) => test(candidate.toLowerCase());
  }
  const star = quoted ? -1 : value.indexOf('*');
  if (field === 'unit' && star < 0) return (unit) => unit === value || unit === `${value}.service`;
  if (star < 0 && value !== '') return { prefix: value, whole: true };
  if (star === value.length - 1 && star > 0) return { prefix: value.slice(0, -1), whole: false };
  return matcher(value, quoted);
}

/** Takes each piece between stars at its first place, which needs no backtracking. */
function matcher(pattern: string, quoted: boolean): (value: string) => boolean {
  const [head = '', ...middle] = quoted ? [pattern] : pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return (value) => value === head;
  return (value) => {
    if (value === '' || !value.startsWith(head)) return false;
    let at = head.length;
    for (const piece of middle) {
      const found = value.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return value.length - tail.length >= at && value.endsWith(tail);
  };
}
