import { formatCount } from '../model/text';

const MiB = 1024 ** 2;
const GiB = 1024 ** 3;

/** Set above what real runs hold, and low enough to stop a bomb early. See docs/limits.md. */
export const LIMITS = {
  /** What one file on disk may expand to. */
  expandedBytes: 1024 * GiB,
  /** Any file may expand this far: a gigabyte of NULs is ordinary, and compresses 1,000 times. */
  freelyExpandedBytes: 4 * GiB,
  /** Beyond that, how many times its own size. Logs compress 10 to 50 times. */
  expansionRatio: 250,
  /** Archives and compressions around one file. */
  nesting: 16,
  /** Files in a run's folder, and members of one file on disk at all depths. */
  members: 200_000,
  lineBytes: 64 * MiB,
  /** What `xz -9` uses. */
  xzDictionaryBytes: 64 * MiB,
  /** What `zstd --long` and `--ultra` use. */
  zstdWindowBytes: 128 * MiB,
};

export type Limits = typeof LIMITS;

export interface LimitOptions {
  limits?: Partial<Limits>;
}

export function resolveLimits(options: LimitOptions): Limits {
  return options.limits ? { ...LIMITS, ...options.limits } : LIMITS;
}

export function expansionLimit(storedBytes: number, limits: Limits): number {
  const allowed = Math.max(limits.freelyExpandedBytes, storedBytes * limits.expansionRatio);
  return Math.min(limits.expandedBytes, allowed);
}

export function tooManyFiles(limit: number): string {
  return `holds more than ${formatCount(limit)} files, the limit`;
}
