/** A segment's values for one field. It stays one string until the values are needed one by one. */
export class Dictionary {
  private readonly joined: string;
  private split: string[] | undefined;

  /** `lines` holds a value on each line, the first being ''. */
  constructor(lines: string) {
    this.joined = `${lines}\n`;
  }

  get values(): readonly string[] {
    return (this.split ??= this.joined.slice(0, -1).split('\n'));
  }

  /** Names can be nearly all distinct, and one search of the text beats a test of each. */
  codesStartingWith(prefix: string, whole: boolean): number[] {
    const { joined } = this;
    const needle = `\n${prefix}${whole ? '\n' : ''}`;
    const codes: number[] = [];
    let code = 0;
    let counted = -1;
    for (let at = joined.indexOf(needle); at >= 0; at = joined.indexOf(needle, at + 1)) {
      for (; counted < at; code++) counted = joined.indexOf('\n', counted + 1);
      if (at < joined.length - 1) codes.push(code);
    }
    return codes;
  }
}
