/** A segment's values for one field. Names can be nearly all distinct, so it splits only on request. */
export class Dictionary {
  private split: string[] | undefined;
  /** Where each value ends, as far as any was asked for. */
  private readonly ends = [0];

  /** `lines` holds each value after a line feed. Code 0 is the '' before the first. */
  constructor(private readonly lines: string) {}

  get values(): readonly string[] {
    return (this.split ??= this.lines.split('\n'));
  }

  at(code: number): string {
    const { lines, ends } = this;
    while (ends.length <= code) {
      const end = lines.indexOf('\n', ends[ends.length - 1]! + 1);
      ends.push(end < 0 ? lines.length : end);
    }
    return code === 0 ? '' : lines.slice(ends[code - 1]! + 1, ends[code]);
  }
}
