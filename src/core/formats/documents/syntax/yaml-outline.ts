import { parseYaml } from './yaml';

/** By indentation: the start of each entry, with its key. */
const ENTRY_STARTS: RegExp[] = [];
const MAX_INDENT = 40;

/** A block mapping whose entries can be parsed one by one, which spares parsing the rest. */
export class YamlOutline {
  /** Each with the line feed before it. */
  private readonly entries = new Map<string, string>();

  /** `text` starts with a line feed. */
  private constructor(
    readonly text: string,
    indent: number,
  ) {
    const starts = (ENTRY_STARTS[indent] ??= new RegExp(`\\n {${indent}}([^\\s#:-][^\\s:]*)`, 'g'));
    for (let start = starts.exec(text); start;) {
      const next = starts.exec(text);
      this.entries.set(start[1]!, text.slice(start.index, next?.index));
      start = next;
    }
  }

  /** Takes a document, or an element of a sequence with its dash. */
  static of(text: string): YamlOutline {
    const opening = /^ *(?:- +)?/.exec(text)![0].length;
    const indent = Math.min(opening, MAX_INDENT);
    return new YamlOutline(`\n${' '.repeat(indent)}${text.slice(opening)}`, indent);
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Null unless the entry is itself a block mapping. */
  child(key: string): YamlOutline | null {
    const entry = this.entries.get(key) ?? '';
    const below = /^\n[^\n:]*:[ \r]*(?=\n( +)[^\s-])/.exec(entry);
    if (!below || below[1]!.length > MAX_INDENT) return null;
    return new YamlOutline(entry.slice(below[0].length), below[1]!.length);
  }

  /** Throws if one of those entries is not valid. */
  parse(keys: readonly string[]): Record<string, unknown> {
    const text = keys.map((key) => this.entries.get(key) ?? '').join('');
    return text ? (parseYaml(text.slice(1)) as Record<string, unknown>) : {};
  }
}
