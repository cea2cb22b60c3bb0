// A result is `{ work, measured, value, limit, unit }`, and holds when `value <= limit`.
import { percentile } from './measure.mjs';

const rounded = (number) => Number(number.toPrecision(3));

export function size(bytes) {
  return bytes >= 1e9 ? `${rounded(bytes / 1e9)} GB` : `${rounded(bytes / 1e6)} MB`;
}

export function ratio(work, ours, theirs, limit) {
  const measured = `${rounded(ours.seconds)} s against ${rounded(theirs.seconds)} s`;
  return { work, measured, value: ours.seconds / theirs.seconds, limit, unit: '×' };
}

export function memory(work, { peakBytes }, limitMegabytes) {
  return { work, measured: '', value: peakBytes / 1e6, limit: limitMegabytes, unit: ' MB' };
}

/** The 95th percentile of `times`, in milliseconds. `of` names what each one timed. */
export function p95(work, times, { of, detail, limit }) {
  const measured = `${times.length} ${of}, median ${rounded(percentile(times, 0.5))} ms, ${detail}`;
  return { work: `${work}, p95`, measured, value: percentile(times, 0.95), limit, unit: ' ms' };
}

export const TABLE_HEAD = '| Work | Measured | Result | Target | Holds |\n|---|---|---|---|---|';

export function tableRow({ work, measured, value, limit, unit }) {
  const verdict =
    limit === undefined ? ['', ''] : [`${limit}${unit}`, value <= limit ? 'yes' : 'NO'];
  return `| ${[work, measured, `${rounded(value)}${unit}`, ...verdict].join(' | ')} |`;
}
