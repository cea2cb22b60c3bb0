import { expansionLimit, resolveLimits, type LimitOptions } from './limits';

/** What the members of one file on disk may expand to together. Threads share it. */
export interface Allowance {
  limit: number;
  spent: BigInt64Array;
}

export function allowanceFor(storedBytes: number, options: LimitOptions = {}): Allowance {
  const spent = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
  return { limit: expansionLimit(storedBytes, resolveLimits(options)), spent };
}

/** False once the allowance is used up. */
export function spend({ limit, spent }: Allowance, bytes: number): boolean {
  return Number(Atomics.add(spent, 0, BigInt(bytes))) + bytes <= limit;
}
