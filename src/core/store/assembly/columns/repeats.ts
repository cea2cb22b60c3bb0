// Finds keys that come again. `NUMBERS` holds a segment's keys, `TEXT` two bits for each slot, and a
// table of keys follows those. The masks are the sizes less one.
import { CODES, NUMBERS, TEXT } from './layout';

/** A slot's low bit says that a key fell in it, and its high bit that another did. Counts those. */
export function markSlots(rows: u32, slotMask: u32): u32 {
  let clashes: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const bits = hashAt(row);
    const at = (bits >> 2) & slotMask;
    const shift = (bits & 3) * 2;
    const byte: u32 = load<u8>(at, TEXT);
    const isTaken = (byte >> shift) & 1;
    store<u8>(at, byte | ((1 + 2 * isTaken) << shift), TEXT);
    clashes += isTaken;
  }
  return clashes;
}

/** Lists in `CODES` the rows whose key the table already held, and gives how many there are. */
export function insertKeys(rows: u32, slotMask: u32, tableMask: u32): u32 {
  const table = TEXT + slotMask + 1;
  let known: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const bits = hashAt(row);
    const byte: u32 = load<u8>((bits >> 2) & slotMask, TEXT);
    const key = load<u64>(row * 8, NUMBERS);
    if (!((byte >> ((bits & 3) * 2)) & 2) || key === 0) continue;
    let slot = bits & tableMask;
    while (load<u64>(table + slot * 8) !== 0 && load<u64>(table + slot * 8) !== key) {
      slot = (slot + 1) & tableMask;
    }
    if (load<u64>(table + slot * 8) === key) store<u16>(known++ * 2, row, CODES);
    else store<u64>(table + slot * 8, key);
  }
  return known;
}

/** A key is a hash in a float, whose lowest bits are often 0. */
function hashAt(row: u32): u32 {
  return <u32>(load<u64>(row * 8, NUMBERS) >> 4);
}
