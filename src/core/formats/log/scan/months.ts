const ENGLISH = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const LOCALES = 'de fr es it pt nl sv da nb fi pl cs hu ro tr ru uk el id'.split(' ');

const ENGLISH_BY_BYTES = new Map(
  ENGLISH.map((name, index) => [Buffer.from(name).readUIntBE(0, 3), index + 1]),
);
let last: { bytes: number; month?: number } = { bytes: 0 };
const localMonths = new Map<string, number>();
let localNames: [name: string, month: number][] | undefined;

/** The month, from 1, that a journal written in any common locale names here; 0 if none. */
export function monthNamed(bytes: Buffer, start: number, end: number): number {
  if (end - start === 3) {
    const lowerCase =
      (bytes[start]! << 16) | (bytes[start + 1]! << 8) | bytes[start + 2]! | 0x202020;
    if (lowerCase !== last.bytes)
      last = { bytes: lowerCase, month: ENGLISH_BY_BYTES.get(lowerCase) };
    if (last.month) return last.month;
  }
  const word = bytes.toString('utf8', start, end);
  let month = localMonths.get(word);
  if (month === undefined) {
    month = findLocalMonth(normalise(word));
    if (localMonths.size < 1000) localMonths.set(word, month);
  }
  return month;
}

function findLocalMonth(word: string): number {
  const numbered = /^(\d\d?)[月월]$/.exec(word);
  if (numbered) return Number(numbered[1]);
  if (word.length < 3) return 0;
  localNames ??= listLocalNames();
  const months = new Set(
    localNames.filter(([name]) => name.startsWith(word)).map(([, month]) => month),
  );
  return months.size === 1 ? [...months][0]! : 0;
}

function listLocalNames(): [string, number][] {
  return LOCALES.flatMap((locale) =>
    (['short', 'long'] as const).flatMap((month) =>
      // Some languages decline the name when a day stands beside it.
      ([undefined, 'numeric'] as const).flatMap((day) => {
        const format = new Intl.DateTimeFormat(locale, { month, day, timeZone: 'UTC' });
        return ENGLISH.map((_, index): [string, number] => {
          const parts = format.formatToParts(Date.UTC(2000, index, 15));
          return [normalise(parts.find(({ type }) => type === 'month')?.value ?? ''), index + 1];
        });
      }),
    ),
  );
}

function normalise(name: string): string {
  return name.trim().toLowerCase().replace(/\.$/, '');
}
