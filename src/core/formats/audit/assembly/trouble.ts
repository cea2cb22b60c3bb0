// Mirrors `TROUBLE` in ../event.ts. Keys are compared as little-endian words of eight bytes.
const REASON: u64 = (u64(0x226e6f73) << 32) | 0x61657222; // "reason"
const STATUS: u64 = (u64(0x22737574) << 32) | 0x61747322; // "status"
const PHASE: u64 = (u64(0x3a226573) << 32) | 0x61687022; // "phase":
const READY: u64 = (u64(0x3a227964) << 32) | 0x61657222; // "ready":
const RESTART: u64 = (u64(0x74726174) << 32) | 0x73657222; // "restart
const COUNT: u64 = (u64(0x3a22746e) << 32) | 0x756f4374; // tCount":

const enum Letter {
  Quote = 0x22,
  One = 0x31,
  F = 0x46,
  R = 0x52,
  S = 0x53,
  U = 0x55,
  LowerF = 0x66,
}

/** Whether a member shows trouble. `key` and `value` are where the two start. */
export function showsTrouble(key: u32, value: u32): bool {
  const start = load<u64>(key);
  const first: u32 = load<u8>(value);
  const letter: u32 = first === Letter.Quote ? load<u8>(value, 1) : 0;
  if (start === REASON) return true;
  if (start === STATUS) return letter === Letter.F || letter === Letter.U;
  if (start === PHASE) return letter !== Letter.R && letter !== Letter.S;
  if (start === READY) return first === Letter.LowerF;
  return start === RESTART && load<u64>(key, 7) === COUNT && first - Letter.One < 9;
}
