/** Seeded randomness, so that every machine measures the same bytes. */
export function createRandom(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  const hexWords = Array.from({ length: 65_536 }, (_, n) => n.toString(16).padStart(4, '0'));
  const hex = (words) => (words === 0 ? '' : hexWords[below(65_536)] + hex(words - 1));
  return {
    next,
    below,
    hex,
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    /** Favours the first items, as a few clients make most of a cluster's traffic. */
    popular: (items) => items[Math.floor(next() ** 3 * items.length)],
    uuid: () => `${hex(2)}-${hex(1)}-${hex(1)}-${hex(1)}-${hex(3)}`,
  };
}
