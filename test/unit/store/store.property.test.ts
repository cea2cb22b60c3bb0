import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QueryError } from '../../../src/core/model/errors';
import { PhraseScanner, indexablePhrases } from '../../../src/core/store/phrase-scanner';
import { takePage } from '../../../src/core/store/query/order';
import { parseQuery } from '../../../src/core/store/query/parse';
import { allRows, keepListed, listRows } from '../../../src/core/store/query/rows';

const textOf = (letters: string, limits = {}) =>
  fc.string({ unit: fc.constantFrom(...letters), ...limits });

test('any page equals that slice of a full sort', () => {
  const time = fc.oneof(fc.nat(5), fc.double({ min: 0, max: 2e12, noNaN: true }), fc.constant(NaN));
  const segments = fc.array(fc.array(fc.tuple(time, fc.boolean()), { minLength: 1 }));
  fc.assert(
    fc.property(segments, fc.nat(40), fc.nat(12), (columns, offset, limit) => {
      const matches = columns.map((column, index) => {
        const times = Float64Array.from(column, ([at]) => at);
        const timed = times.filter((at) => !Number.isNaN(at));
        const segment = {
          firstId: index * 100,
          count: column.length,
          times: () => times,
          range: timed.length ? { from: Math.min(...timed), to: Math.max(...timed) } : null,
          layout: { untimed: times.length - timed.length },
        };
        return {
          segment,
          rows: keepListed(
            allRows(segment),
            [...column.keys()].filter((row) => column[row][1]),
          ),
        };
      });
      const key = (id) => {
        const at = columns[Math.floor(id / 100)][id % 100][0];
        return Number.isNaN(at) ? Number.MAX_VALUE : at;
      };
      const ids = matches.flatMap(({ segment, rows }) =>
        [...listRows(rows)].map((r) => segment.firstId + r),
      );
      const sorted = ids.sort((a, b) => key(a) - key(b) || a - b);
      expect(takePage(matches, offset, limit)).toEqual(sorted.slice(offset, offset + limit));
    }),
  );
});

test('the phrase scanner finds exactly the phrases that occur', () => {
  const phrase = textOf('abé', { minLength: 7, maxLength: 12 });
  const parts = fc.array(fc.oneof(fc.nat(3), textOf('abé ')));
  fc.assert(
    fc.property(fc.array(phrase, { minLength: 1, maxLength: 4 }), parts, (wanted, pieces) => {
      const phrases = indexablePhrases(wanted);
      const text = pieces.map((p) => (typeof p === 'number' ? (phrases[p] ?? '') : p)).join('');
      const found = new Set();
      new PhraseScanner(phrases).scan(Buffer.from(text), (_, index) => found.add(phrases[index]));
      expect(found).toEqual(new Set(phrases.filter((one) => text.includes(one))));
    }),
  );
});

test('the phrase scanner finds a phrase once, wherever it lies around the end of a piece', () => {
  const phrase = 'Back-off restarting failed container';
  const scanner = new PhraseScanner([phrase]);
  const pieceEnd = 32 << 10;
  for (let at = pieceEnd - phrase.length - 20; at < pieceEnd + 20; at++) {
    const inside = [];
    const note = (offset) => inside.push(offset >= at && offset < at + phrase.length);
    scanner.scan(Buffer.from(' '.repeat(at) + phrase), note);
    // What the scan before left in the scanner's memory must not complete it.
    scanner.scan(Buffer.from(' '.repeat(at) + phrase.slice(0, -1)), note);
    expect(inside).toEqual([true]);
  }
});

test('any query parses, or is refused with a place inside it', () => {
  const token = fc.constantFrom(...'()"/\\-*: ', 'OR', 'AND', 'NOT', 'code', 'after', 'a', '5xx');
  fc.assert(
    fc.property(fc.string({ unit: token, maxLength: 20 }), (query) => {
      try {
        expect(parseQuery(query)).toHaveProperty('kind');
      } catch (error) {
        expect(error).toBeInstanceOf(QueryError);
        expect(error.end).toBeGreaterThanOrEqual(error.start);
        expect(error.end).toBeLessThanOrEqual(query.length);
      }
    }),
  );
});
