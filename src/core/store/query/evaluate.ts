import { once } from '../../model/collections';
import type { StoredSegment } from '../segment';
import { narrowByCodes, testOneColumn } from './coded-columns';
import type { Condition } from './condition';
import { kernel } from './kernel';
import { NO_ROWS, allRows, keepListed, without, type Matches, type Narrow } from './rows';
import { searchLiterals, searchPattern, type TextAccess } from './search';

export interface Searchable extends TextAccess {
  readonly allSegments: readonly StoredSegment[];
  /** The phrases that were indexed, by number. */
  readonly phrases: readonly string[];
}

const COSTS: Record<Exclude<Condition['kind'], 'all' | 'any' | 'not'>, number> = {
  segment: 0,
  time: 1,
  field: 2,
  code: 3,
  flags: 3,
  duration: 4,
  phrases: 5,
  literal: 6,
  pattern: 7,
};

/** Testing all of a segment's values of these costs less than reading one column. */
const FEW_VALUES = new Set(['verb', 'level', 'resource', 'subresource']);

export async function evaluate(
  store: Searchable,
  condition: Condition,
  signal?: AbortSignal,
  segments = store.allSegments,
): Promise<Matches[]> {
  const narrow = once(() => compile(condition, store, signal));
  const mayMatch = screenFor(condition, store);
  const matches: Matches[] = [];
  signal?.throwIfAborted();
  for (const segment of segments) {
    if (!mayMatch(segment)) continue;
    signal?.throwIfAborted();
    const rows = await narrow()(segment, allRows(segment));
    if (rows.count > 0) matches.push({ segment, rows });
  }
  return matches;
}

/** Most segments lack a rule's phrases or fields altogether, which their layout shows. */
function screenFor(condition: Condition, store: Searchable): (segment: StoredSegment) => boolean {
  switch (condition.kind) {
    case 'all': {
      const screens = condition.of.map((one) => screenFor(one, store));
      return (segment) => screens.every((screen) => screen(segment));
    }
    case 'segment':
      return (segment) => condition.property === 'file' || condition.test(segment.source);
    case 'field': {
      const { field, test } = condition;
      const needsValue = typeof test === 'function' && !test('');
      return (segment) =>
        !needsValue ||
        (field in segment.layout.text &&
          (!FEW_VALUES.has(field) || segment.values(field).some(test)));
    }
    case 'phrases': {
      const numbers = new Set(condition.phrases.map((phrase) => store.phrases.indexOf(phrase)));
      if (numbers.has(-1)) return () => true;
      return ({ layout }) => layout.phrases?.present.some((number) => numbers.has(number)) ?? true;
    }
    default:
      return () => true;
  }
}

function compile(condition: Condition, store: Searchable, signal?: AbortSignal): Narrow {
  const compileEach = (of: Condition[]): Narrow[] =>
    of.toSorted((a, b) => estimateCost(a) - estimateCost(b)).map((c) => compile(c, store, signal));
  switch (condition.kind) {
    case 'all':
      return chain(compileEach(condition.of));
    case 'any':
      if (testOneColumn(condition.of)) return narrowByCodes(condition.of, false);
      return negate(chain(compileEach(condition.of).map(negate)));
    case 'not': {
      const of = [condition.of];
      return testOneColumn(of)
        ? narrowByCodes(of, true)
        : negate(compile(condition.of, store, signal));
    }
    case 'segment':
      return (segment, rows) => (condition.test(segment[condition.property]) ? rows : NO_ROWS);
    case 'time':
      return narrowByTime(condition);
    case 'duration':
      return (segment, rows) =>
        kernel().keepBetween(rows, segment.numberColumn('duration'), condition.min, condition.max);
    case 'phrases':
      return narrowByPhrases(condition.phrases, store, signal);
    case 'literal':
      return searchLiterals(store, [condition.text], { ignoreCase: true, signal });
    case 'pattern':
      return searchPattern(store, condition.pattern, signal);
    default:
      return narrowByCodes([condition], false);
  }
}

function estimateCost(condition: Condition): number {
  switch (condition.kind) {
    case 'not':
      return estimateCost(condition.of);
    case 'all':
    case 'any':
      return Math.max(0, ...condition.of.map(estimateCost));
    default:
      return COSTS[condition.kind];
  }
}

function chain(steps: Narrow[]): Narrow {
  return async (segment, rows) => {
    let left = rows;
    for (const step of steps) {
      if (left.count === 0) break;
      const result = step(segment, left);
      left = result instanceof Promise ? await result : result;
    }
    return left;
  };
}

function negate(narrow: Narrow): Narrow {
  return async (segment, rows) => without(rows, await narrow(segment, rows));
}

function narrowByTime({ min, max }: { min: number; max: number }): Narrow {
  return (segment, rows) => {
    const { range } = segment;
    if (!range || range.to < min || range.from > max) return NO_ROWS;
    if (range.from >= min && range.to <= max && segment.layout.untimed === 0) return rows;
    return kernel().keepBetween(rows, segment.timeColumn(), min, max);
  };
}

function narrowByPhrases(
  phrases: readonly string[],
  store: Searchable,
  signal?: AbortSignal,
): Narrow {
  const numbers = new Set(phrases.map((phrase) => store.phrases.indexOf(phrase)));
  const scan = searchLiterals(store, phrases, { ignoreCase: false, signal });
  const unlisted = phrases.filter((phrase) => !store.phrases.includes(phrase));
  if (unlisted.length > 0 && unlisted.length < phrases.length) {
    const listed = phrases.filter((phrase) => !unlisted.includes(phrase));
    const of = [listed, unlisted].map((some) => ({ kind: 'phrases' as const, phrases: some }));
    return compile({ kind: 'any', of }, store, signal);
  }
  return (segment, rows) => {
    const indexed = segment.layout.phrases;
    if (!indexed || numbers.has(-1)) return scan(segment, rows);
    const hits = segment.phraseHits();
    const listed: number[] = [];
    for (let i = 0; i < hits.length; i += 2) if (numbers.has(hits[i]!)) listed.push(hits[i + 1]!);
    return keepListed(rows, listed);
  };
}
