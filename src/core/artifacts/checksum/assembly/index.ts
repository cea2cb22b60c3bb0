// Shortens a message without changing its CRC-32. The CRC's polynomial divides
// x^300 + x^155 + x^117 + x^89 + 1 (Russell, "Chorba", 2024), and so also that sum with x standing
// for a whole vector. A vector can therefore be dropped once it is added to four later ones.

export const PIECE: u32 = 1024;
export const PIECE_BYTES: u32 = 128 << 10;
const VECTOR: u32 = 16;

/** Gives where in the piece the shorter message starts. */
export function fold(length: u32): u32 {
  let at: u32 = 0;
  for (; at + 301 * VECTOR <= length; at += VECTOR) {
    const vector = v128.load(at, PIECE);
    add(at + (300 - 155) * VECTOR, vector);
    add(at + (300 - 117) * VECTOR, vector);
    add(at + (300 - 89) * VECTOR, vector);
    add(at + 300 * VECTOR, vector);
  }
  return at;
}

function add(at: u32, vector: v128): void {
  v128.store(at, v128.xor(v128.load(at, PIECE), vector), PIECE);
}
