// Both go by whole vectors, so they read up to 31 bytes too many, or write up to 15.

export function equals(a: u32, b: u32, length: u32): bool {
  while (true) {
    const low = i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b)));
    const high = i8x16.bitmask(i8x16.eq(v128.load(a, 16), v128.load(b, 16)));
    const same: u32 = ctz(~(low | (high << 16)));
    if (same >= length) return true;
    if (same < 32) return false;
    a += 32;
    b += 32;
    length -= 32;
  }
}

/** `memory.copy` is a call out of the module, which costs more than a short copy. */
export function copy(to: u32, from: u32, length: u32): void {
  for (let done: u32 = 0; done < length; done += 16) v128.store(to + done, v128.load(from + done));
}
