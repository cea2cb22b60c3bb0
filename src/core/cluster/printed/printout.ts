import type { Instant } from '../../model/records';
import type { ObjectBody } from '../cluster';
import type { Reference, SeenBody, SeenEvent } from '../observations';

export interface PrintedLine {
  text: string;
  line: number;
  time: Instant | null;
  /** The time is that of a neighbour. */
  estimated: boolean;
}

/** Some lines of a log, or what one test printed. */
export interface Page {
  file: string;
  lines: PrintedLine[];
  /** Any moment of the run, to give a bare time of day its date. */
  near: Instant | null;
}

/** What was read from the line at which a printout opens. */
export interface Printout {
  /** The index after its last line. */
  end: number;
  bodies?: SeenBody[];
  events?: SeenEvent[];
}

export interface PrintoutReader {
  /** Its opening line, or one just below, holds one of these. */
  phrases: readonly string[];
  /** The first group starts where the printout does, after any prefix. Needs the `d` flag. */
  opening: RegExp;
  read(page: Page, at: number, column: number): Printout | null;
}

/** Where and when something was printed. */
export interface Moment {
  file: string;
  line: number;
  time: Instant | null;
  estimated: boolean;
}

export const CONTEXT_LINES = 40;
const DAY = 86_400_000;
const AGE = /^(?:(\d+)y)?(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/;
const REPEATED_AGE = /^(\S+)(?: \(x(\d+) over (\S+)\))?/;
const CLOCK = /(?<![\d:+-])([01]\d|2[0-3]):([0-5]\d):([0-5]\d)\b/;
const FULL_TIME = /\b(20\d\d-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)/;
const DATE_OUTPUT = /^\s*\w{3} (\w{3} +\d+ \d\d:\d\d:\d\d UTC \d{4})$/;

/**
 * Takes off each line what stands before the opening one: indentation, or a prefix that every line
 * has with other digits. Gives null for a line that lacks it, and past the end.
 */
export function withoutPrefix(
  { lines }: Page,
  at: number,
  column: number,
): (index: number) => string | null {
  const next = lines[at + 1]?.text ?? '';
  // `printf("pods:\n %s")` sets the first line one place further in than the rest.
  const isSetIn =
    /(?:^| ) $/.test(lines[at]!.text.slice(0, column)) && /(?:^| )\S$/.test(next.slice(0, column));
  const width = column - Number(isSetIn);
  const shape = (text: string): string => text.slice(0, width).replace(/\d/g, '0').trimEnd();
  const prefix = shape(lines[at]!.text);
  const isRepeated = prefix !== '' && shape(next) === prefix;
  // `stdout: NAME  READY` has its prefix on the first line only.
  const indent = prefix === '' ? width : Math.max(0, next.search(/\S/));
  return (index) => {
    const text = lines[index]?.text;
    if (text === undefined) return null;
    if (index === at) return text.slice(column);
    if (isRepeated && shape(text) === prefix) return text.slice(width);
    return !isRepeated && text.slice(0, indent).trim() === '' ? text.slice(indent) : null;
  };
}

/** A line with no time takes one from its prefix, or from `date` having been run just before. */
export function momentAt(page: Page, at: number, column: number): Moment {
  const { file, lines } = page;
  const { text, line, time, estimated } = lines[at]!;
  if (time !== null && !estimated) return { file, line, time, estimated };
  const above = lines.slice(Math.max(0, at - CONTEXT_LINES), at).reverse();
  const clock = CLOCK.exec(text.slice(0, column));
  const day = clock && (time ?? firstFullTime([...above, ...lines.slice(at)]) ?? page.near);
  if (clock && day !== null) {
    const ofDay = ((Number(clock[1]) * 60 + Number(clock[2])) * 60 + Number(clock[3])) * 1000;
    return { file, line, time: Math.round((day - ofDay) / DAY) * DAY + ofDay, estimated: true };
  }
  const dated = above.flatMap((each) => Date.parse(DATE_OUTPUT.exec(each.text)?.[1] ?? '') || []);
  return { file, line, time: Math.max(dated[0] ?? 0, time ?? 0) || null, estimated: true };
}

function firstFullTime(lines: PrintedLine[]): Instant | undefined {
  for (const { text } of lines) {
    const match = FULL_TIME.exec(text);
    if (match) return Date.parse(`${match[1]}T${match[2]}Z`) || undefined;
  }
  return undefined;
}

/** Reads kubectl's `2d3h` or `4m7s` as milliseconds. */
export function parseAge(text = ''): number | null {
  const match = text === '' ? null : AGE.exec(text);
  if (!match) return null;
  const units = [365 * DAY, DAY, 3_600_000, 60_000, 1000];
  return units.reduce((total, unit, at) => total + unit * Number(match[at + 1] ?? 0), 0);
}

export function timeAgo({ time }: Moment, age: string | undefined): Instant | null {
  const length = parseAge(age);
  return time === null || length === null ? null : time - length;
}

export function seenBody(moment: Moment, about: Reference, body: Partial<ObjectBody>): SeenBody {
  const { kind, namespace, name } = about;
  const metadata = { name, ...(namespace && { namespace }), ...body.metadata };
  const estimated = moment.estimated && moment.time !== null;
  return { ...moment, estimated, about, partial: true, body: { kind, ...body, metadata } };
}

/** `age` is `5s`, or `5s (x3 over 1m)`. */
export function agedEvent(
  moment: Moment,
  about: Reference,
  cells: { age: string; type: string; reason: string; message: string; source?: string },
): SeenEvent {
  const { file, line } = moment;
  const [, last, count = '1', first = last] = REPEATED_AGE.exec(cells.age) ?? [];
  const [reporter, node] = cells.source?.split(/, */) ?? [];
  return {
    ...{ file, line, about, origin: 'printed', container: null },
    ...{ warning: cells.type === 'Warning', reason: cells.reason, message: cells.message },
    gist: cells.message.replace(/\.\.\.$/, ''),
    count: Number(count),
    first: timeAgo(moment, first),
    last: timeAgo(moment, last),
    estimated: moment.time !== null,
    reporter: reporter || null,
    node: node ?? null,
  };
}

/** Undefined for `<none>` and its like. */
export function given(text: string | undefined): string | undefined {
  return !text || /^<\w+>$/.test(text) ? undefined : text;
}

/** `a=b,c=d`, or the same as a list. */
export function parsePairs(
  text: string | string[] | undefined,
): Record<string, string> | undefined {
  const items = typeof text === 'string' ? text.split(',') : text;
  const pairs = items?.flatMap((item) => {
    const match = /^([\w./-]+)(?:=|: ?)(.*)$/.exec(item.trim());
    return match ? [[match[1]!, match[2]!] as const] : [];
  });
  return pairs && Object.fromEntries(pairs);
}

/** Cuts a row where its header's titles start or, if it does not line up with them, at its gaps. */
export function cellReader(header: string): {
  titles: string[];
  read(row: string): Record<string, string> | null;
} {
  const found = Array.from(header.matchAll(/\S+(?: \S+)*/g));
  const titles = found.map(([title]) => title);
  const starts = found.map(({ index }) => index);
  const read = (row: string): Record<string, string> | null => {
    const linesUp =
      /\S/.test(row[starts[0]!] ?? '') &&
      starts.slice(1).every((start) => {
        const isGap = row.slice(start - 2, start).trim() === '';
        return isGap && !/^ \S/.test(row.slice(start, start + 2));
      });
    const cells = linesUp
      ? starts.map((start, at) => row.slice(start, starts[at + 1]).trim())
      : row.trim().split(/ {2,}|\t+/);
    if (cells.length < titles.length || (!cells[1] && !cells[2])) return null;
    cells[titles.length - 1] = cells.slice(titles.length - 1).join('  ');
    return Object.fromEntries(titles.map((title, at) => [title, cells[at]!]));
  };
  return { titles, read };
}
