import type { DistributionChart } from '../../../src/core/model/charts';
import { formatSeconds } from '../../../src/core/model/text';

type Buckets = DistributionChart['buckets'];

/** Where a duration falls along buckets of equal width, from 0 to 1. */
export function axisPosition(buckets: Buckets, seconds: number): number {
  const at = buckets.findIndex(({ upToSec }) => upToSec === null || seconds <= upToSec);
  if (at < 0) return 1;
  const [low, high] = [buckets[at - 1]?.upToSec ?? 0, buckets[at]!.upToSec];
  return (at + (high === null ? 0.5 : (seconds - low) / (high - low || 1))) / buckets.length;
}

export function bucketName(buckets: Buckets, at: number): string {
  const [low, high] = [buckets[at - 1]?.upToSec ?? 0, buckets[at]!.upToSec];
  if (high === null) return `over ${formatSeconds(low)}`;
  return at === 0
    ? `up to ${formatSeconds(high)}`
    : `${formatSeconds(low)} to ${formatSeconds(high)}`;
}

/** Logarithmic, because the few slow calls are what the chart is for. */
export function barHeight(count: number, most: number): number {
  return count > 0 ? Math.log1p(count) / Math.log1p(most) : 0;
}
