import { describe, expect, test } from 'vitest';
import { formats } from '../../../src/core/formats';
import { unreadFormats } from '../../../src/core/formats/unread';
import { gzip, tar } from '../../support/archives';
import { openFiles } from '../../support/run';
import { ADDED_LINE, FORMS } from './forms';
import { readingOf } from './reading';
import { SAMPLES, type Sample } from './samples';

const STRAY_FIRST_LINE = /^Skipped (?:line 1|2 lines \(1, \d+\)): not /;

async function read(samples: Sample[], form: (text: string) => string | Buffer, folder = '') {
  const files = samples.map(({ name, text }) => [folder + name, form(text)] as const);
  const { store } = await openFiles(Object.fromEntries(files));
  const readings: Record<string, Awaited<ReturnType<typeof readingOf>>> = {};
  for (const { name } of samples) {
    const reading = await readingOf(store, folder + name);
    reading.records = reading.records.filter(({ message }) => !ADDED_LINE.test(message));
    readings[name] = reading;
  }
  return readings;
}

async function expectClean(
  samples: Sample[],
  form: (text: string) => string | Buffer,
  folder = '',
) {
  const [clean, changed] = [await read(samples, String), await read(samples, form, folder)];
  for (const { name } of samples) {
    // Audit logs and journals list a line that is none of theirs, and lose nothing by it.
    const problems = changed[name]!.problems.filter((problem) => !STRAY_FIRST_LINE.test(problem));
    expect
      .soft({ ...changed[name], problems, reader: '' }, name)
      .toEqual({ ...clean[name], reader: '' });
  }
}

test('every format has a sample, which it reads with no problem', async () => {
  const readable = formats.filter((format) => !unreadFormats.includes(format));
  const ids = readable.map(({ id, name }) => id ?? name).filter((id) => id !== 'journal-binary');
  expect(new Set(SAMPLES.map(({ format }) => format))).toEqual(new Set(ids));
  const clean = await read(SAMPLES, String);
  for (const { name, format } of SAMPLES) {
    const { records, documents, reader, problems } = clean[name]!;
    expect.soft([reader, problems], name).toEqual([format, []]);
    expect.soft(records.length + documents.length > 0, name).toBe(format !== 'other');
  }
});

describe('every format gives the clean result with', () => {
  // Nothing colours the lists of a dump, whose logs must stay readable in place.
  const colourable = SAMPLES.filter(({ format }) => format !== 'cluster-dump');
  test.each(Object.entries(FORMS))('%s', (name, form) =>
    expectClean(name === 'colour' ? colourable : SAMPLES, form),
  );

  test('colons and spaces in its path', () => expectClean(SAMPLES, String, 'Run 7 (09:00:00)/'));

  const json = SAMPLES.filter(
    ({ name, format }) => name.endsWith('.json') && !/audit/.test(format),
  );
  test.each([0, 4, '\t'])('JSON indented by %j', (indent) =>
    expectClean(json, (text) => JSON.stringify(JSON.parse(text), null, indent)),
  );

  const spaced = SAMPLES.filter(
    ({ name, byLine }) => byLine || /\.(?:json|service)$|metrics/.test(name),
  );
  test('a blank line after each line', () =>
    expectClean(spaced, (text) => text.replaceAll('\n', '\n\n')));
});

describe('a format of lines keeps every other record', () => {
  const byLine = SAMPLES.filter((sample) => sample.byLine);
  const inThirdLine = (change: (line: string) => string) => (text: string) =>
    text
      .split(/(?<=\n)/)
      .map((line, index) => (index === 2 ? change(line) : line))
      .join('');
  const cut = (line: string) => line.slice(0, line.search(/volumes|pods/) + 3);

  test.each([
    ['with its last line cut', (text: string) => text.slice(0, -9), 5],
    ['with a record glued to a cut one', inThirdLine(cut), 2],
    ['with NULs after a cut record', inThirdLine((line) => cut(line) + '\0'.repeat(999)), 2],
  ])('%s', async (_, form, lost) => {
    const [clean, damaged] = [await read(byLine, String), await read(byLine, form)];
    for (const { name, format } of byLine) {
      // The first event of `go test` is no record.
      const gone = format === 'go-test' ? lost - 1 : lost;
      const kept = clean[name]!.records.filter((_, index) => index !== gone);
      for (const record of kept) expect.soft(damaged[name]!.records, name).toContainEqual(record);
      if (lost === 2) expect.soft(damaged[name]!.problems, name).toHaveLength(1);
    }
  });

  test('with a line of 8 MB', async () => {
    const long = inThirdLine((line) => line.replace(/trouble|tester/, 'x'.repeat(8e6)));
    const [clean, changed] = [await read(byLine, String), await read(byLine, long)];
    const outline = ({ records, problems }: (typeof clean)[string]) => [
      problems,
      records.map(({ time }) => time),
    ];
    for (const { name } of byLine)
      expect.soft(outline(changed[name]!), name).toEqual(outline(clean[name]!));
  });
});

test('a file that was collected twice counts once', async () => {
  const files = SAMPLES.filter(({ format }) => format !== 'other').map(
    ({ name, text }) => [name, text] as [string, string],
  );
  const once = await openFiles(Object.fromEntries(files));
  const twice = await openFiles({ ...Object.fromEntries(files), 'all.tgz': gzip(tar(files)) });
  const dated = { from: 0 };
  expect(await twice.store.select(dated)).toHaveLength((await once.store.select(dated)).length);
  expect(twice.triage.tests.length).toBe(once.triage.tests.length);
});
