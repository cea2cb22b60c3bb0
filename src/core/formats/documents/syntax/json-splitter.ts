import { CUT_SHORT, type ItemListener, OpenItem, type Splitter } from './items';

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Finds the objects in a run of JSON values: the elements of a bare array or of `items`, and any
 * other top-level object whole. It only counts brackets, and starts afresh after damage.
 */
export class JsonSplitter implements Splitter {
  private readonly current: OpenItem;
  private line = 1;
  private lineStart = 0;
  private depth = 0;
  /** The depth inside the open list, or 0. */
  private listDepth = 0;
  /** The depth outside the open item. */
  private itemDepth = 0;
  private inString = false;
  private escaped = false;
  private inStrayLine = false;
  /** How much of `items` the last top-level string spelled, or -1. */
  private keyMatch = -1;

  private readonly listKey: Buffer;

  constructor(
    private readonly listener: ItemListener,
    listKey = 'items',
  ) {
    this.listKey = Buffer.from(listKey);
    this.current = new OpenItem('json', listener);
  }

  write(bytes: Buffer, offset: number): void {
    for (let at = 0; at < bytes.length; at++) {
      if (this.inString) at = this.skipString(bytes, at);
      const byte = bytes[at];
      if (byte === undefined) break;
      if (byte === NEWLINE) this.endLine(offset + at + 1);
      else if (byte <= SPACE || this.inStrayLine) continue;
      else if (this.inString) this.inString = false;
      else if (byte === OPEN_OBJECT) this.openObject(offset + at);
      else if (byte === OPEN_ARRAY) this.openArray(bytes, offset, at);
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.close(bytes, offset, at);
      else if (byte === COMMA) this.keyMatch = -1;
      else if (this.depth === 0 || (this.depth === this.listDepth && byte !== QUOTE)) {
        this.startStrayLine();
      } else if (byte === QUOTE) {
        this.inString = true;
        this.keyMatch = this.depth === 1 ? 0 : -1;
      }
    }
    this.current.keep(bytes, offset);
  }

  end(): void {
    if (this.depth > 0) this.abandon();
  }

  /** Returns the index of the closing quote, of a line end, or past the block. */
  private skipString(bytes: Buffer, from: number): number {
    let { escaped, keyMatch } = this;
    let at = from;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === NEWLINE || (byte === QUOTE && !escaped)) break;
      escaped = !escaped && byte === BACKSLASH;
      if (keyMatch >= 0) keyMatch = byte === this.listKey[keyMatch] ? keyMatch + 1 : -1;
    }
    this.escaped = escaped;
    this.keyMatch = keyMatch;
    return at;
  }

  private endLine(nextLineStart: number): void {
    if (this.inString) this.abandon();
    this.inStrayLine = false;
    this.line++;
    this.lineStart = nextLineStart;
  }

  private openObject(position: number): void {
    // Printers indent nested objects, so one in the first column follows a cut.
    if (position === this.lineStart && this.current.isOpen) this.abandon();
    if (this.depth === this.listDepth) {
      this.current.open(position, this.line);
      this.itemDepth = this.depth;
    }
    this.depth++;
  }

  private openArray(bytes: Buffer, offset: number, at: number): void {
    const isItems =
      this.depth === 1 && this.listDepth === 0 && this.keyMatch === this.listKey.length;
    if (isItems) {
      this.listener.listOpening?.(this.current.textBefore(bytes, offset, at));
      this.current.discard();
    }
    if (isItems || this.depth === 0) this.listDepth = this.depth + 1;
    this.depth++;
  }

  private close(bytes: Buffer, offset: number, at: number): void {
    if (this.depth === 0) return;
    if (this.depth === this.listDepth) this.listDepth = 0;
    if (--this.depth === this.itemDepth) this.current.close(bytes, offset, at + 1);
  }

  /** `[INFO] text` opens like an array, and ends up here too. */
  private startStrayLine(): void {
    this.depth = this.listDepth = 0;
    this.inStrayLine = true;
    this.listener.stray?.(this.line);
  }

  private abandon(): void {
    if (this.current.isOpen) this.current.lose(CUT_SHORT);
    else this.listener.lost(this.line, CUT_SHORT);
    this.depth = this.listDepth = 0;
    this.inString = this.escaped = false;
  }
}
