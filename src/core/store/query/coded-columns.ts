import { SEGMENT_ID_SPAN } from '../layout';
import type { StoredSegment } from '../segment';
import type { Condition } from './condition';
import { NO_ROWS, keepCodes, type Rows } from './rows';

type FieldCondition = Extract<Condition, { kind: 'field' }>;
type NumberCondition = Extract<Condition, { kind: 'code' | 'flags' }>;
type CodedCondition = FieldCondition | NumberCondition;
type Narrow = (segment: StoredSegment, rows: Rows) => Rows;

/** Status codes and flags are below this. */
const NUMBERS = 1024;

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
  const wanted = new Uint8Array(SEGMENT_ID_SPAN).fill(Number(negated));
  for (let value = 0; value < NUMBERS; value++) {
    wanted[value] = Number(conditions.some(({ test }) => test(value)) !== negated);
  }
  const column = conditions[0]!.kind === 'code' ? 'codes' : 'flags';
  return (segment, rows) => keepCodes(rows, segment[column](), wanted);
}

function narrowByField(conditions: FieldCondition[], negated: boolean): Narrow {
  const { field } = conditions[0]!;
  const wanted = new Uint8Array(SEGMENT_ID_SPAN);
  return (segment, rows) => {
    const dictionary = segment.dictionary(field);
    const matching = conditions.flatMap(({ test }) =>
      typeof test === 'function'
        ? dictionary.codesPassing(test)
        : dictionary.codesStartingWith(test.prefix, test.whole),
    );
    const answer = (matches: boolean): Rows => (matches === negated ? NO_ROWS : rows);
    if (matching.length === 0) return answer(false);
    const shared = segment.sharedValue(field);
    if (shared !== null) return answer(matching.includes(shared === '' ? 0 : 1));
    wanted.fill(Number(negated));
    for (const code of matching) wanted[code] = Number(!negated);
    return keepCodes(rows, segment.textCodes(field), wanted);
  };
}
