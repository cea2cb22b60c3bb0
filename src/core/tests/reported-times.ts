import type { ReportedSuite, Stamp } from '../formats/documents';
import { Line, scanText } from '../formats/log/scan';
import { sum } from '../model/collections';
import type { Instant } from '../model/records';
import { type Timing, deriveTiming } from './attempt';

const scanned = new Line(false);
const HEADER_LENGTH = 400;
const SEARCHED_LINES = 30;

/** The time in a line's own header, or after Ginkgo's `@`. */
export function stampOfLine(text: string): Stamp | undefined {
  if (text.length > HEADER_LENGTH * 10 || !/\d:\d\d:\d/.test(text)) return undefined;
  const { value, flags } = scanText(
    scanned,
    text.trimStart().replace(/^\w+\.go:\d+: |^Test\S* /, ''),
  ).time;
  return Number.isNaN(value) ? undefined : { time: value, flags };
}

/** A test ran for as long as its report says, around the lines that it dated. */
export function estimateFromOutput(
  output: string,
  durationSec: number | undefined,
  resolve: (stamp: Stamp) => Instant | null,
): Timing | undefined {
  const lines = output.split('\n');
  const timeOfFirst = (texts: string[]): Instant | null => {
    const dated = texts.find(stampOfLine);
    return dated ? resolve(stampOfLine(dated)!) : null;
  };
  const first = timeOfFirst(lines.slice(0, SEARCHED_LINES));
  const last = timeOfFirst(lines.slice(-SEARCHED_LINES).reverse());
  if (first === null || last === null) return undefined;
  if (durationSec === undefined) return deriveTiming(first, Math.max(first, last), undefined, true);
  // Lines that span more than the test did were quoted from some other log.
  return last >= first && last - first <= durationSec * 1000 + 2000
    ? deriveTiming(first, null, durationSec, true)
    : undefined;
}

/**
 * Most runners list cases in the order they ran and date only the suite, whose clock starts before
 * its set-up. Go's converters sort cases and date the file, and cases may have run side by side.
 */
export function estimateFromOrder(
  { cases, durationSec }: ReportedSuite,
  start: Instant | null,
): Timing[] {
  if (start === null || durationSec === undefined) return [];
  if (
    cases.some(
      ({ name, classname }) => /^Test\S*$/.test(name) && !/[A-Z]\w*$/.test(classname ?? ''),
    )
  )
    return [];
  let remainingSec = sum(cases.map((test) => test.durationSec ?? 0));
  const ranInParallel = remainingSec > durationSec * 1.01 + 1;
  if (ranInParallel) return [];
  const driftMs = Math.abs(durationSec - remainingSec) * 1000 + cases.length;
  return cases.map(({ durationSec: ownSec = 0 }) => {
    const from = start + (durationSec - remainingSec) * 1000;
    remainingSec -= ownSec;
    return { ...deriveTiming(from, null, ownSec, true), driftMs };
  });
}
