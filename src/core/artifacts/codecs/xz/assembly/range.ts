// The range decoder. A probability is 11 bits, kept in two bytes at the address given.
import { INPUT } from './layout';

export let input: u32 = 0;
export let code: u32 = 0;
let range: u32 = 0;

/** False if the input does not begin as a range coder's output does. */
export function start(): bool {
  input = INPUT + 5;
  range = u32.MAX_VALUE;
  code = bswap(load<u32>(INPUT, 1));
  return load<u8>(INPUT) === 0;
}

export function refill(): void {
  if (range >= 1 << 24) return;
  range <<= 8;
  code = (code << 8) | load<u8>(input++);
}

/** Has no branch on the bit, which in a tree is seldom predictable. */
export function bit(at: u32): u32 {
  refill();
  const probability: u32 = load<u16>(at);
  const bound = (range >> 11) * probability;
  const isOne = code >= bound;
  code = select(code - bound, code, isOne);
  range = select(range - bound, bound, isOne);
  const down = probability - (probability >> 5);
  store<u16>(at, select(down, probability + ((2048 - probability) >> 5), isOne));
  return u32(isOne);
}

/** The highest bit first. */
export function tree(at: u32, bits: u32): u32 {
  let node: u32 = 1;
  do node = node * 2 + bit(at + node * 2);
  while (node >> bits === 0);
  return node - (1 << bits);
}

/** The lowest bit first. */
export function reversedTree(at: u32, bits: u32): u32 {
  let value: u32 = 0;
  for (let place: u32 = 0, node: u32 = 1; place < bits; place++) {
    const next = bit(at + node * 2);
    node = node * 2 + next;
    value |= next << place;
  }
  return value;
}

/** Bits that are as likely to be one as zero. */
export function evenBits(bits: u32): u32 {
  let value: u32 = 0;
  for (; bits > 0; bits--) {
    refill();
    range >>= 1;
    const isOne = code >= range;
    code = select(code - range, code, isOne);
    value = value * 2 + u32(isOne);
  }
  return value;
}
