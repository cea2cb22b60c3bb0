import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar-stream';
import { beforeAll, expect, test } from 'vitest';
import { gzip, tar } from '../../support/archives';
import { openFiles } from '../../support/run';
import { FORMS } from './forms';
import { SAMPLE_RUN } from './samples';

/** Every file of the sample run, out of its archive and compression. */
const texts: [string, string][] = [];

async function add(name: string, bytes: Buffer): Promise<void> {
  if (bytes[0] === 0x1f) return add(name.replace(/\.gz$/, ''), gunzipSync(bytes));
  if (!name.endsWith('.tar')) return void texts.push([name, bytes.toString()]);
  const members = extract();
  members.end(bytes);
  for await (const member of members) {
    const content = await buffer(member);
    if (content.length > 0) await add(`${name.slice(0, -4)}/${member.header.name}`, content);
  }
}

beforeAll(async () => {
  for (const name of readdirSync(SAMPLE_RUN, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(SAMPLE_RUN, name);
    if (statSync(file).isFile()) await add(name, readFileSync(file));
  }
});

type Files = (readonly [string, string | Buffer])[];

async function conclusions(files: Files) {
  const { triage } = await openFiles(Object.fromEntries(files));
  return {
    findings: triage.findings.map(({ rule, severity, signature, facts, evidence }) => ({
      ...{ rule, severity, signature, facts },
      evidence: evidence.length,
    })),
    tests: triage.tests.map(({ name, status, findings }) => [name, status, findings.length]),
  };
}

let clean: Awaited<ReturnType<typeof conclusions>> | undefined;

async function expectClean(files: Files) {
  clean ??= await conclusions(texts);
  expect(clean.findings.length).toBeGreaterThan(4);
  expect(await conclusions(files)).toEqual(clean);
}

const each = (form: (text: string, name: string) => string | Buffer): Files =>
  texts.map(([name, text]) => [name, form(text, name)]);
const inLogs = (form: (text: string) => string) =>
  each((text, name) => (/\.log$|journalctl$/.test(name) ? form(text) : text));

test.each(Object.entries(FORMS))('the sample run gives the same with %s', (_, form) =>
  expectClean(each(form)),
);

test('with colons and spaces in its paths', () =>
  expectClean(texts.map(([name, text]) => [`Run 7 (09:00:00)/${name}`, text])));

test('collected twice', () => expectClean([...texts, ['again.tgz', gzip(tar(texts))]]));

test('with a blank line after each line of a log', () =>
  expectClean(inLogs((text) => text.replaceAll('\n', '\n\n'))));

test('with the start of one more line at the end of each log', () =>
  expectClean(inLogs((text) => text + text.slice(0, 11))));

test('with a line of 4 MB at the end of each log', () =>
  expectClean(inLogs((text) => `${text}${'0123456789abcdef'.repeat(250_000)}\n`)));

const moved = (stamp: string, hours: number) =>
  new Date(Date.parse(`${stamp}Z`) + hours * 3_600_000).toISOString().slice(0, 19);

test('with its ISO times written in another zone', () => {
  const zoned = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?Z/g;
  return expectClean(
    each((text) =>
      text.replace(zoned, (_, stamp, fraction = '') => `${moved(stamp, 5.5)}${fraction}+05:30`),
    ),
  );
});

/** Moves every spelling of a time that the run uses, so that `midnight` becomes New Year's. */
function atNewYear(text: string, midnight: string) {
  const shift = Date.parse('2027-01-01T00:00:00Z') - Date.parse(`2026-03-10T${midnight}Z`);
  const spellings =
    /(2026[-/]03[-/]10[T ]|(?<=[IWEF])0310 |Mar 10 |10 Mar 2026 |03\/10\/26 )(\d\d)([:_])(\d\d)[:_](\d\d)/g;
  return text
    .replace(spellings, (_, date: string, hour, colon, minute, second) => {
      const time = new Date(Date.parse(`2026-03-10T${hour}:${minute}:${second}Z`) + shift);
      const [year, name, month, day] =
        time.getUTCMonth() === 0 ? ['27', 'Jan', '01', '01'] : ['26', 'Dec', '12', '31'];
      const parts: Record<string, string> = {
        2026: `20${year}`,
        26: year,
        Mar: name,
        '03': month,
        10: day,
      };
      const clock = time.toISOString().slice(11, 19).replaceAll(':', colon);
      return date.replace(/2026|26|Mar|03|10/g, (part) => parts[part]!) + clock;
    })
    .replace(/\b17731\d{5}\b/g, (seconds) => String(Number(seconds) + shift / 1000));
}

test.each(['09:15:00', '09:36:00', '10:02:00', '10:25:00', '10:45:00'])(
  'with New Year where it has %s',
  async (midnight) => {
    const outline = ({ findings, tests }: NonNullable<typeof clean>) =>
      JSON.parse(JSON.stringify({ findings, tests }).replace(/\d{4}-[\d-]+T[\d:.]+Z/g, 'time'));
    const files = texts.map(
      ([name, text]) => [atNewYear(name, midnight), atNewYear(text, midnight)] as const,
    );
    expect(outline(await conclusions(files))).toEqual(
      outline((clean ??= await conclusions(texts))),
    );
  },
);
