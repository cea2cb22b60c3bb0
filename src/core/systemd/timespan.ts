const UNITS: [names: string, seconds: number][] = [
  ['us usec µs μs', 1e-6],
  ['ms msec', 1e-3],
  ['s sec second seconds', 1],
  ['m min minute minutes', 60],
  ['h hr hour hours', 3600],
  ['d day days', 86_400],
  ['w week weeks', 604_800],
  ['M month months', 2_629_800],
  ['y year years', 31_557_600],
];
const SECONDS_PER_UNIT = new Map(
  UNITS.flatMap(([names, seconds]) => names.split(' ').map((name) => [name, seconds] as const)),
);

/** Reads `1min 30s`, `1.5` or `infinity` as seconds; undefined where systemd rejects it. */
export function parseTimeSpan(text: string): number | undefined {
  const span = text.trim();
  if (span === 'infinity') return Infinity;
  const term = /(\+?\d+(?:\.\d+)?|\.\d+)(\s*)([a-zA-Zµμ]*)\s*/y;
  let seconds = 0;
  do {
    const [, amount, space, unit] = term.exec(span) ?? [];
    const scale = unit ? SECONDS_PER_UNIT.get(unit) : 1;
    if (amount === undefined || scale === undefined) return undefined;
    // `1.2.3` is not two terms.
    if (!unit && !space && term.lastIndex < span.length) return undefined;
    seconds += Number(amount) * scale;
  } while (term.lastIndex < span.length);
  return roundToMicroseconds(seconds);
}

/** systemd counts whole microseconds, so sums must not differ by a floating-point remainder. */
export function roundToMicroseconds(seconds: number): number {
  return Math.round(seconds * 1e6) / 1e6;
}
