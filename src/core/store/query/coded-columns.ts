import { once } from '../../model/collections';
import type { TextField } from '../../model/records';
import type { StoredSegment } from '../segment';
import type { Condition, ValueTest } from './condition';
import { kernel } from './kernel';
import { NO_ROWS, type Narrow } from './rows';

type FieldCondition = Extract<Condition, { kind: 'field' }>;
type NumberCondition = Extract<Condition, { kind: 'code' | 'flags' }>;
type CodedCondition = FieldCondition | NumberCondition;

/** Status codes and flags are below this. */
const NUMBERS = 2048;

export function testOneColumn(conditions: Condition[]): conditions is CodedCondition[] {
  const columns = conditions.map((one) => {
    if (one.kind === 'field') return one.field;
    return one.kind === 'code' || one.kind === 'flags' ? one.kind : null;
  });
  return columns.length > 0 && columns.every((column) => column !== null && column === columns[0]);
}

/** Any of several tests of one column, or none of them, as one table and one pass. */
export function narrowByCodes(conditions: CodedCondition[], negated: boolean): Narrow {
  return conditions[0]!.kind === 'field'
    ? narrowByField(conditions as FieldCondition[], negated)
    : narrowByNumber(conditions as NumberCondition[], negated);
}

function narrowByNumber(conditions: NumberCondition[], negated: boolean): Narrow {
  const wanted = once(() => {
    const table = new Uint8Array(NUMBERS).fill(Number(negated));
    for (const { test } of conditions) {
      for (let value = 0; value < NUMBERS; value++)
        if (test(value)) table[value] = Number(!negated);
    }
    return table;
  });
  const { kind } = conditions[0]!;
  return (segment, rows) => {
    kernel().wanted.fill(Number(negated)).set(wanted());
    return kernel().keepWanted(rows, segment.numberColumn(kind));
  };
}

function narrowByField(conditions: FieldCondition[], negated: boolean): Narrow {
  const { field } = conditions[0]!;
  return (segment, rows) => {
    const shared = segment.sharedValue(field);
    if (shared !== null) {
      return conditions.some(({ test }) => passes(test, shared)) === negated ? NO_ROWS : rows;
    }
    kernel().wanted.fill(Number(negated));
    const marked = conditions.map(({ test }) => mark(segment, field, test, !negated));
    if (!marked.includes(true)) return negated ? rows : NO_ROWS;
    return kernel().keepWanted(rows, segment.codeColumn(field));
  };
}

function passes(test: ValueTest, value: string): boolean {
  if (typeof test === 'function') return test(value);
  return test.whole ? value === test.prefix : value.startsWith(test.prefix);
}

/** Tells the kernel whether the values that pass are wanted. False if none passes. */
function mark(segment: StoredSegment, field: TextField, test: ValueTest, wanted: boolean): boolean {
  // Names can be nearly all distinct, and one search of their text beats a test of each.
  if (typeof test !== 'function' && !test.prefix.includes('\n')) {
    return kernel().markValues(segment.valueColumn(field), test.prefix, test.whole, wanted) > 0;
  }
  const table = kernel().wanted;
  let anyPassed = false;
  segment.values(field).forEach((value, code) => {
    if (!passes(test, value)) return;
    table[code] = Number(wanted);
    anyPassed = true;
  });
  return anyPassed;
}
