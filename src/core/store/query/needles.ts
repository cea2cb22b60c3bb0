import { kernel, type Needle } from './kernel';

/** The bytes of logs, the commonest first. */
const BY_FREQUENCY = 'e"tsroa0ni: c-1,2ud/.plm4356f987bgvhy';

export function makeNeedle(literal: string, ignoresCase: boolean): Needle {
  const bytes = Buffer.from(ignoresCase ? literal.toLowerCase() : literal);
  const rarity = (at: number): number =>
    BY_FREQUENCY.indexOf(String.fromCharCode(bytes[at]!).toLowerCase()) >>> 0;
  const [first = 0, ...others] = Array.from(bytes.keys()).sort((a, b) => rarity(b) - rarity(a));
  // Neighbours in a word tend to come together.
  const second = others.find((at) => Math.abs(at - first) > 2) ?? others[0] ?? first;
  return { bytes, rarest: [first, second], ignoresCase };
}

/** Gives a search for every place of a phrase. In logs it is several times faster than `indexOf`. */
export function phraseSearch(phrase: string): (text: Buffer) => number[] {
  const needles = [makeNeedle(phrase, false)];
  return (text) => {
    const find = kernel().prepareSearches(text, needles)[0]!;
    const places: number[] = [];
    for (let at = find(0); at >= 0; at = find(at + 1)) places.push(at);
    return places;
  };
}
