export type Level = 'debug' | 'info' | 'warning' | 'error' | 'fatal';

const WORDS: Record<Level, string> = {
  debug: 'debug debu dbg dbug trace trac',
  info: 'info inf notice',
  warning: 'warning warn wrn',
  error: 'error erro eror err',
  fatal: 'fatal fata panic pani dpanic critical crit emer',
};
const LEVEL_BY_WORD = new Map(
  (Object.keys(WORDS) as Level[]).flatMap((level) =>
    `${WORDS[level]} ${WORDS[level].toUpperCase()}`
      .split(' ')
      .map((word) => [word, level] as const),
  ),
);

export const LONGEST_LEVEL = 'critical'.length;

/** Takes the word in upper or in lower case. */
export function levelNamed(word: string): Level | undefined {
  return LEVEL_BY_WORD.get(word);
}

/** The one-letter levels of klog and capnslog. */
export function levelOfLetter(byte: number | undefined): Level | undefined {
  switch (byte) {
    case 0x49: // I
    case 0x4e: // N
      return 'info';
    case 0x57: // W
      return 'warning';
    case 0x45: // E
      return 'error';
    case 0x46: // F
    case 0x43: // C
      return 'fatal';
    case 0x44: // D
    case 0x54: // T
      return 'debug';
    default:
      return undefined;
  }
}
