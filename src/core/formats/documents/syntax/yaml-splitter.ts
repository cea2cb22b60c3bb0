import { CUT_SHORT, type ItemListener, OpenItem, type Splitter } from './items';

const [SPACE, HASH, DASH] = [0x20, 0x23, 0x2d];
/** Kubernetes spells keys in lower camel case, which tells them from `Warning: text`. */
const TOP_KEY = /([a-z][A-Za-z0-9]*):(?=\s|$)/y;

/**
 * Finds the objects in block-style YAML by indentation: the elements of a bare sequence or of
 * `items`, and any other document whole. Blocks must end at line ends.
 */
export class YamlSplitter implements Splitter {
  private readonly current: OpenItem;
  private line = 0;
  private size = 0;
  private endsInNewline = true;
  private keys = new Set<string>();
  private inList = false;
  /** The column of the open list's dashes, once one has been seen. */
  private dashColumn = -1;

  constructor(private readonly listener: ItemListener) {
    this.current = new OpenItem('yaml', listener);
  }

  write(bytes: Buffer, offset: number): void {
    const text = bytes.toString('latin1');
    for (let start = 0; start < text.length;) {
      this.line++;
      let first = start;
      while (text.charCodeAt(first) === SPACE) first++;
      const code = text.charCodeAt(first);
      const column = first - start;
      if (code > SPACE && code !== HASH) {
        const isDash = code === DASH && !(text.charCodeAt(first + 1) > SPACE);
        if (isDash && this.startsElement(column)) {
          this.current.close(bytes, offset, start);
          this.current.open(offset + start, this.line);
        } else if (column === 0 && !isDash) this.readTopLine(text, bytes, offset, start);
      }
      start = text.indexOf('\n', first) + 1 || text.length;
    }
    this.current.keep(bytes, offset);
    this.size = offset + bytes.length;
    if (text) this.endsInNewline = text.endsWith('\n');
  }

  end(): void {
    // kubectl writes `kind` after `items`. A cut item may still parse, so it cannot be trusted.
    const isCut = this.keys.has('items') && !this.keys.has('kind') && !this.endsInNewline;
    if (isCut && this.current.isOpen) this.current.lose(CUT_SHORT);
    else this.current.close(Buffer.alloc(0), this.size, 0);
  }

  private startsElement(column: number): boolean {
    if (this.keys.size === 0 && column === 0) this.inList = true;
    if (this.inList && this.dashColumn < 0) this.dashColumn = column;
    return this.inList && column === this.dashColumn;
  }

  private readTopLine(text: string, bytes: Buffer, offset: number, start: number): void {
    TOP_KEY.lastIndex = start;
    const key = TOP_KEY.exec(text)?.[1];
    // A repeated key is the next document, written with no separator.
    const endsDocument = key === undefined || this.keys.has(key);
    if (endsDocument || this.inList) this.current.close(bytes, offset, start);
    if (endsDocument) this.keys.clear();
    this.inList = key === 'items';
    this.dashColumn = -1;
    if (key === undefined) {
      const isMarker = text.startsWith('---', start) || text.startsWith('...', start);
      if (!isMarker) this.listener.stray?.(this.line);
      return;
    }
    if (this.inList) this.current.discard();
    else if (this.keys.size === 0) this.current.open(offset + start, this.line);
    this.keys.add(key);
  }
}
