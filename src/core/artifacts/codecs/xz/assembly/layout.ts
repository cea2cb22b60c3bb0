/** Decoding one symbol may read, and copying one match may write, a little too far. */
export const PADDING: u32 = 64;

export const CRC_TABLES: u32 = 1024;
export const PROBABILITIES: u32 = CRC_TABLES + 8 * 256 * 8;
export const PROBABILITY_BYTES: u32 = 32 << 10;
/** One chunk, which the format keeps to 64 KiB. */
export const INPUT: u32 = PROBABILITIES + PROBABILITY_BYTES;
/** The output so far, which matches refer to. The caller grows the memory for it. */
export const WINDOW: u32 = INPUT + (64 << 10) + PADDING;
