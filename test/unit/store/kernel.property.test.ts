import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countBy, histogram } from '../../../src/core/store/query/aggregate';
import { kernel } from '../../../src/core/store/query/kernel';
import { allRows, keepListed, listRows, without } from '../../../src/core/store/query/rows';
import { toColumn } from '../../../src/core/store/segment';

const word = fc.string({ unit: fc.constantFrom(...'abé'), minLength: 1, maxLength: 20 });
const time = fc.oneof(fc.nat(100), fc.double({ min: 0, max: 100, noNaN: true }), fc.constant(NaN));

/** Records with a code below `size`, of which the chosen ones are in play. */
const anySegment = fc.constantFrom(3, 256, 40_000).chain((size) =>
  fc
    .array(fc.record({ code: fc.nat(size - 1), time, chosen: fc.boolean() }), {
      minLength: 1,
      maxLength: 200,
      size: 'max',
    })
    .map((records) => {
      const all = records.map((record, row) => ({ ...record, row }));
      const chosen = all.filter((record) => record.chosen);
      const timed = all.map((record) => record.time).filter((at) => !Number.isNaN(at));
      const Codes = size > 256 ? Uint16Array : Uint8Array;
      const segment = {
        count: all.length,
        range: timed.length > 0 ? { from: Math.min(...timed), to: Math.max(...timed) } : null,
        values: () => Array.from({ length: size }, (_, code) => `v${code}`),
        codeColumn: () => toColumn(Codes.from(all, (record) => record.code)),
        timeColumn: () => toColumn(Float64Array.from(all, (record) => record.time)),
      };
      return { segment, all, chosen, rows: keepListed(allRows(segment), rowsOf(chosen)) };
    }),
);

const rowsOf = (records) => records.map((record) => record.row);

function expectRows(rows, records) {
  expect([rows.count, [...listRows(rows)]]).toEqual([records.length, rowsOf(records)]);
}

test('filters keep the rows that a test of each would keep', () => {
  fc.assert(
    fc.property(anySegment, fc.nat(4), fc.nat(100), fc.nat(100), (made, rest, min, max) => {
      const { segment, all, chosen, rows } = made;
      const isWanted = (code) => code % 5 === rest;
      kernel().wanted.fill(0);
      for (const { code } of all) kernel().wanted[code] = Number(isWanted(code));
      expectRows(
        kernel().keepWanted(rows, segment.codeColumn()),
        chosen.filter(({ code }) => isWanted(code)),
      );
      expectRows(
        kernel().keepBetween(rows, segment.timeColumn(), min, max),
        chosen.filter((record) => record.time >= min && record.time <= max),
      );
      expectRows(
        without(allRows(segment), rows),
        all.filter((record) => !record.chosen),
      );
    }),
  );
});

test('a search of a dictionary equals a test of each value', () => {
  const words = fc.uniqueArray(word, { minLength: 1, maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(words, fc.nat(), fc.nat(20), fc.boolean(), (values, pick, cut, whole) => {
      const text = values[pick % values.length].slice(0, cut + 1);
      const passes = values.map((value) => +(whole ? value === text : value.startsWith(text)));
      const column = toColumn(Buffer.from(`\n${values.join('\n')}`));
      kernel().wanted.fill(0);
      expect(kernel().markValues(column, text, whole, true)).toBe(passes.filter(Boolean).length);
      expect([...kernel().wanted.subarray(0, values.length + 2)]).toEqual([0, ...passes, 0]);
    }),
  );
});

test('counts and their time ranges equal those of a plain loop', () => {
  fc.assert(
    fc.property(anySegment, ({ segment, chosen, rows }) => {
      const expected = {};
      for (const record of chosen) {
        const group = (expected[`v${record.code}`] ??= { count: 0, range: null });
        group.count++;
        if (Number.isNaN(record.time)) continue;
        const { from = Infinity, to = -Infinity } = group.range ?? {};
        group.range = { from: Math.min(from, record.time), to: Math.max(to, record.time) };
      }
      const { groups } = countBy([{ segment, rows }], 'name', { withRanges: true });
      expect(Object.fromEntries(groups.map(({ value, ...group }) => [value, group]))).toEqual(
        expected,
      );
      expect(countBy([{ segment, rows }], 'name').groups).toEqual(
        groups.map((group) => ({ ...group, range: null })),
      );
    }),
  );
});

test('a histogram equals that of a plain loop', () => {
  const bucketCount = fc.integer({ min: 1, max: 30 });
  fc.assert(
    fc.property(anySegment, fc.nat(60), fc.nat(60), bucketCount, (made, from, length, buckets) => {
      const expected = {};
      for (const { code, time: at } of made.chosen) {
        if (!(at >= from && at <= from + length)) continue;
        const bucket = length === 0 ? 0 : Math.floor((at - from) * (buckets / length));
        (expected[`v${code}`] ??= Array(buckets).fill(0))[Math.min(bucket, buckets - 1)]++;
      }
      const { series } = histogram([made], { from, to: from + length }, buckets, 'name');
      expect(Object.fromEntries(series.map((one) => [one.value, one.counts]))).toEqual(expected);
    }),
  );
});
