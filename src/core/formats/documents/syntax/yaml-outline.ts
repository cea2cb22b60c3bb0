import { parseYaml } from './yaml';

/** Ends an entry whose key is at the index's column. */
const ENTRY_ENDS: RegExp[] = [];
const MAX_INDENT = 40;

/** A block mapping whose entries can be parsed one by one, which spares parsing the rest. */
export class YamlOutline {
  /** `text` starts with a line feed. */
  private constructor(
    readonly text: string,
    private readonly indent: number,
  ) {}

  /** Takes a document, or an element of a sequence with its dash. */
  static of(text: string): YamlOutline {
    const opening = /^ *(?:- +)?/.exec(text)![0].length;
    const indent = Math.min(opening, MAX_INDENT);
    return new YamlOutline(`\n${' '.repeat(indent)}${text.slice(opening)}`, indent);
  }

  has(key: string): boolean {
    return this.startOf(key) >= 0;
  }

  /** Null unless the entry is itself a block mapping. */
  child(key: string): YamlOutline | null {
    const entry = this.entry(key) ?? '';
    const below = /^\n[^\n:]*:[ \r]*(?=\n( +)[^\s-])/.exec(entry);
    if (!below || below[1]!.length > MAX_INDENT) return null;
    return new YamlOutline(entry.slice(below[0].length), below[1]!.length);
  }

  /** Throws if one of those entries is not valid. */
  parse(keys: readonly string[]): Record<string, unknown> {
    const entries = keys.map((key) => this.entry(key) ?? '').join('');
    return entries ? (parseYaml(entries.slice(1)) as Record<string, unknown>) : {};
  }

  private startOf(key: string): number {
    return this.text.indexOf(`\n${' '.repeat(this.indent)}${key}:`);
  }

  private entry(key: string): string | undefined {
    const { text, indent } = this;
    const start = this.startOf(key);
    if (start < 0) return undefined;
    const end = (ENTRY_ENDS[indent] ??= new RegExp(`\\n {0,${indent}}[^\\s#-]`, 'g'));
    end.lastIndex = start + 1;
    return text.slice(start, end.exec(text)?.index);
  }
}
