import { formatBytes } from '../../../model/text';

/** The API server stores no object above a few megabytes. */
const MAX_ITEM_BYTES = 16_000_000;

/** Prompts, titles and warnings that people save along with the data. More make it a log. */
export const MAX_STRAY_LINES = 8;

export type Syntax = 'json' | 'yaml';

/** One element of a list, or one document that is not a list. Not yet parsed. */
export interface Item {
  syntax: Syntax;
  text: string;
  line: number;
  offset: number;
  length: number;
}

export interface ItemListener {
  item(item: Item): void;
  /** What a JSON list holds before its items. */
  listOpening?(text: string): void;
  /** An item that was cut short or is too large. */
  lost(line: number, cause: string): void;
  /** A line outside any document, such as a shell prompt. */
  stray?(line: number): void;
}

export interface Splitter {
  /** `offset` is that of `bytes[0]` in the file. */
  write(bytes: Buffer, offset: number): void;
  end(): void;
}

export const CUT_SHORT = 'the document is cut short';
const TOO_LARGE = `an item is larger than ${formatBytes(MAX_ITEM_BYTES)}`;

/** Gathers the bytes of the item being read, which may span blocks. */
export class OpenItem {
  private earlier: Buffer[] = [];
  private start = -1;
  private line = 0;

  constructor(
    private readonly syntax: Syntax,
    private readonly listener: ItemListener,
  ) {}

  get isOpen(): boolean {
    return this.start >= 0;
  }

  open(start: number, line: number): void {
    this.earlier = [];
    this.start = start;
    this.line = line;
  }

  /** Call at the end of each block, whose memory will be reused. */
  keep(bytes: Buffer, offset: number): void {
    if (!this.isOpen) return;
    if (offset + bytes.length - this.start > MAX_ITEM_BYTES) this.earlier = [];
    else this.earlier.push(Buffer.from(bytes.subarray(Math.max(0, this.start - offset))));
  }

  /** Ends the item before `bytes[end]`. */
  close(bytes: Buffer, offset: number, end: number): void {
    if (!this.isOpen) return;
    const length = offset + end - this.start;
    if (length > MAX_ITEM_BYTES) return this.lose(TOO_LARGE);
    const text = this.textBefore(bytes, offset, end);
    const item = { syntax: this.syntax, text, line: this.line, offset: this.start, length };
    this.discard();
    this.listener.item(item);
  }

  textBefore(bytes: Buffer, offset: number, end: number): string {
    return this.start >= offset
      ? bytes.toString('utf8', this.start - offset, end)
      : Buffer.concat([...this.earlier, bytes.subarray(0, end)]).toString();
  }

  lose(cause: string): void {
    this.listener.lost(this.line, cause);
    this.discard();
  }

  discard(): void {
    this.open(-1, 0);
  }
}
