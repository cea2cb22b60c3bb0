// Node has no CRC-64, and every byte of a must-gather passes through here on its way to the workers.
// Eight bytes at a step, with a table for each of the eight places.
import { CRC_TABLES } from './layout';

const POLYNOMIAL: u64 = (u64(0xc96c5795) << 32) | 0xd7870f42;

export function fillTables(): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let crc: u64 = byte;
    for (let place: u32 = 0; place < 8; place++) {
      for (let step = 0; step < 8; step++) crc = (crc >> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
      store<u64>((place * 256 + byte) * 8, crc, CRC_TABLES);
    }
  }
}

export function crc64(previous: u64, at: u32, end: u32): u64 {
  let crc = ~previous;
  for (; at + 8 <= end; at += 8) {
    const word = crc ^ load<u64>(at);
    crc = fourBytes(<u32>word, 7) ^ fourBytes(<u32>(word >> 32), 3);
  }
  for (; at < end; at++) crc = (crc >> 8) ^ lookUp(0, (<u32>crc) ^ load<u8>(at));
  return ~crc;
}

function fourBytes(word: u32, place: u32): u64 {
  const low = lookUp(place, word) ^ lookUp(place - 1, word >> 8);
  return low ^ (lookUp(place - 2, word >> 16) ^ lookUp(place - 3, word >> 24));
}

function lookUp(place: u32, byte: u32): u64 {
  return load<u64>((byte & 0xff) * 8 + (CRC_TABLES + place * 256 * 8));
}
