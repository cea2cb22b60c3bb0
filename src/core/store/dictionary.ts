/** A segment's values for one field. It stays one string until the values are needed one by one. */
export class Dictionary {
  private readonly joined: string;
  private ends: Uint32Array | undefined;
  private split: string[] | undefined;

  /** `lines` holds a value on each line, the first being ''. */
  constructor(lines: string) {
    this.joined = `${lines}\n`;
  }

  get values(): readonly string[] {
    return (this.split ??= this.joined.slice(0, -1).split('\n'));
  }

  codesPassing(test: (value: string) => boolean): number[] {
    const codes: number[] = [];
    this.values.forEach((value, code) => test(value) && codes.push(code));
    return codes;
  }

  /** Names can be nearly all distinct, and one search of the text beats a test of each. */
  codesStartingWith(prefix: string, whole: boolean): number[] {
    const { joined } = this;
    const needle = `\n${prefix}${whole ? '\n' : ''}`;
    const codes: number[] = [];
    let code = 0;
    for (let at = joined.indexOf(needle); at >= 0; at = joined.indexOf(needle, at + 1)) {
      const ends = (this.ends ??= lineEnds(joined));
      while (ends[code]! <= at) code++;
      if (code < ends.length) codes.push(code);
    }
    return codes;
  }
}

function lineEnds(text: string): Uint32Array {
  const ends: number[] = [];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) ends.push(at);
  return new Uint32Array(ends);
}
