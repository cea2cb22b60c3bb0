/** Narrows thousands of test names down to the few that could hold some text. */
export class NameIndex {
  private readonly all: string[];
  private readonly byWord = new Map<string, string[]>();

  constructor(names: readonly string[]) {
    this.all = [...new Set(names)];
    for (const name of this.all) {
      for (const word of new Set(name.split(' '))) {
        const known = this.byWord.get(word);
        if (known) known.push(name);
        else this.byWord.set(word, [name]);
      }
    }
  }

  /** Every name that holds all the pieces, among others. A piece may begin and end inside a word. */
  mayHold(pieces: readonly string[]): readonly string[] {
    return pieces
      .flatMap((piece) => piece.split(' ').slice(1, -1))
      .map((word) => this.byWord.get(word) ?? [])
      .reduce((fewest, names) => (names.length < fewest.length ? names : fewest), this.all);
  }
}
