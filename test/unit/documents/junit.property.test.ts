import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentFormats, type ReportedCase } from '../../../src/core/formats/documents';

const junit = documentFormats.find(({ name }) => name === 'junit')!;
const BODIES = { passed: '', failed: '<failure>a &amp; b & é</failure>', skipped: '<skipped/>' };
const cases = fc.array(
  fc.record({
    name: fc.string({ unit: fc.constantFrom('a', ' ', '&', '<', '"', 'é', '✓', ';') }),
    outcome: fc.constantFrom('passed', 'failed', 'skipped'),
  }),
  { maxLength: 6 },
);

function print(list) {
  const escape = (name) => name.replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);
  const elements = list.map(
    ({ name, outcome }) => `<testcase name="${escape(name)}">${BODIES[outcome]}</testcase>\n`,
  );
  return Buffer.from(`<testsuite>\n${elements.join('')}</testsuite>`);
}

async function read(bytes: Buffer, blockSize: number) {
  const found: ReportedCase[] = [];
  const problems: string[] = [];
  async function* chunks() {
    for (let offset = 0; offset < bytes.length; offset += blockSize) {
      yield { bytes: bytes.subarray(offset, offset + blockSize), offset };
    }
  }
  const head = { path: 'junit.xml', bytes, text: bytes.toString(), complete: true };
  await junit.read(
    { head, chunks, lines: chunks },
    {
      document: (_kind, _line, suite) => found.push(...suite.cases),
      problem: (message) => problems.push(message),
      countItems() {},
    },
  );
  return { found, problems };
}

test('a report gives its cases wherever its blocks end', async () => {
  await fc.assert(
    fc.asyncProperty(cases, fc.integer({ min: 1, max: 40 }), async (list, size) => {
      const expected = list.map(({ name, outcome }, index) => ({ name, outcome, line: index + 2 }));
      expect(await read(print(list), size)).toMatchObject({ found: expected, problems: [] });
    }),
  );
});

test('a cut report says so, keeps every whole case and gives none a wrong outcome', async () => {
  await fc.assert(
    fc.asyncProperty(cases, fc.nat(), async (list, n) => {
      const whole = print(list);
      const root = '<testsuite>'.length;
      const cut = whole.subarray(0, root + (n % (whole.length - root)));
      const { found, problems } = await read(cut, 16);
      expect(problems).toEqual([expect.stringContaining('cut short')]);
      expect(found.length).toBeGreaterThanOrEqual(cut.toString().split('</testcase>').length - 1);
      expect(found).toMatchObject(list.slice(0, found.length).map((each) => ({ ...each })));
    }),
  );
});
