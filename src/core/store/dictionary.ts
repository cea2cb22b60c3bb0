const LINE_FEED = 0x0a;
const SMALL_BYTES = 16 << 10;

/** A segment's values for one field. Names can be nearly all distinct, so it splits only on request. */
export class Dictionary {
  private split: string[] | undefined;
  /** Where each value ends, as far as any was asked for. */
  private readonly ends = [0];

  /** `lines` holds each value after a line feed. Code 0 is the '' before the first. */
  constructor(private readonly lines: Buffer | string) {}

  get values(): readonly string[] {
    return (this.split ??= this.lines.toString().split('\n'));
  }

  at(code: number): string {
    const { lines, ends } = this;
    if (this.split || typeof lines === 'string' || lines.length < SMALL_BYTES) {
      return this.values[code]!;
    }
    for (let end = ends.at(-1)!; ends.length <= code; ends.push(end)) {
      while (++end < lines.length && lines[end] !== LINE_FEED);
    }
    return code === 0 ? '' : lines.toString('utf8', ends[code - 1]! + 1, ends[code]);
  }
}
