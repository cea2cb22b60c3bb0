// One segment is worked on at a time, at fixed addresses.

export const ROWS: u32 = 1 << 16;
/** Vector loads read past the end of what they look at. */
const PADDING: u32 = 64;

/** A bit for each row: those still in play. */
export const BITS: u32 = 1024;
/** A byte for each code: 1 if it is wanted. */
export const WANTED: u32 = BITS + ROWS / 8;
export const CODES: u32 = WANTED + ROWS + PADDING;
export const NUMBERS: u32 = CODES + ROWS * 2 + PADDING;
export const EARLIEST: u32 = NUMBERS + ROWS * 8 + PADDING;
export const LATEST: u32 = EARLIEST + ROWS * 8;
export const COUNT_CELLS: u32 = 4 * ROWS;
export const COUNTS: u32 = LATEST + ROWS * 8;
/** The caller grows the memory for what it puts here. */
export const TEXT: u32 = COUNTS + COUNT_CELLS * 4;

/** Codes take one byte each, or two. */
export function codeAt(row: u32, wide: bool): u32 {
  return wide ? load<u16>(row * 2, CODES) : load<u8>(row, CODES);
}
