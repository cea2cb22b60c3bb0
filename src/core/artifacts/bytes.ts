export const NO_BYTES: Buffer = Buffer.alloc(0);

const NULS = Buffer.alloc(4096);

export function countLeadingNuls(bytes: Buffer): number {
  let count = 0;
  while (
    bytes[count] === 0 &&
    count + NULS.length <= bytes.length &&
    NULS.compare(bytes, count, count + NULS.length) === 0
  ) {
    count += NULS.length;
  }
  while (bytes[count] === 0) count++;
  return count;
}

export function startsWith(bytes: Buffer, prefix: readonly number[]): boolean {
  return prefix.every((byte, index) => bytes[index] === byte);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
