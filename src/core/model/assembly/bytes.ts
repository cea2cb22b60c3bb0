// Both go sixteen bytes at a time, so they read, or write, up to fifteen bytes too many.

export function equals(a: u32, b: u32, length: u32): bool {
  while (true) {
    const same: u32 = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b))));
    if (same >= length) return true;
    if (same < 16) return false;
    a += 16;
    b += 16;
    length -= 16;
  }
}

/** `memory.copy` is a call out of the module, which costs more than a short copy. */
export function copy(to: u32, from: u32, length: u32): void {
  for (let done: u32 = 0; done < length; done += 16) v128.store(to + done, v128.load(from + done));
}
