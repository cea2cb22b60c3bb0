import { toIso } from '../../model/time';
import { cellReader, given, parsePairs } from './printout';

const KEY_AND_VALUE = /^([A-Za-z0-9][\w ./()#-]{0,252}):(?:\s+(.*))?$/;

/** A line of `kubectl describe`, and the lines indented below it. */
export class Entry {
  readonly key: string;
  readonly value: string;
  readonly children: Entry[] = [];

  /** `text` keeps its indentation, and `index` is its place on the page. */
  constructor(
    readonly text: string,
    readonly index: number,
  ) {
    const [, key = '', value = ''] = KEY_AND_VALUE.exec(text.trim()) ?? [];
    this.key = key;
    this.value = value;
  }

  get indent(): number {
    return this.text.search(/\S/);
  }

  child(key: string): Entry | undefined {
    return this.children.find((entry) => entry.key === key);
  }

  has(...keys: string[]): boolean {
    return keys.every((key) => this.child(key));
  }

  /** Undefined for `<none>`. */
  get(key: string): string | undefined {
    return given(this.child(key)?.value);
  }

  /** A value that goes on below its key, line by line. */
  lines(key: string): string[] {
    const entry = this.child(key);
    const below = entry?.descendants().map(({ text }) => text.trim()) ?? [];
    return [given(entry?.value) ?? [], below].flat();
  }

  pairs(key: string): Record<string, string> | undefined {
    return this.child(key) && parsePairs(this.lines(key));
  }

  /** The values below a key, by their keys. */
  values(key: string): Record<string, string> | undefined {
    const children = this.child(key)?.children.filter((entry) => entry.key);
    return children && Object.fromEntries(children.map((entry) => [entry.key, entry.value]));
  }

  time(key: string): string | undefined {
    return parseTime(this.get(key));
  }

  /** The rows of the table below a key. */
  table(key: string): { cells: Record<string, string | undefined>; index: number }[] {
    const [header, ...rows] = this.child(key)?.descendants() ?? [];
    const { read } = cellReader(header?.text ?? '');
    return rows.flatMap(({ text, index }) => {
      const cells = /^\s*--/.test(text) ? null : read(text);
      return cells ? [{ cells, index }] : [];
    });
  }

  private descendants(): Entry[] {
    return this.children.flatMap((entry) => [entry, ...entry.descendants()]);
  }
}

/** `Mon, 06 Oct 2025 13:03:08 +0000`. Go's zero time is the year 1, which `Date` takes for 2001. */
export function parseTime(text = ''): string | undefined {
  const time = /\b[12]\d{3}\b/.test(text) ? Date.parse(text) : NaN;
  return time > 0 ? toIso(time).replace('.000', '') : undefined;
}
