const MAX_LENGTH = 400;
/** Kubernetes draws generated suffixes from these characters, so that they spell no word. */
const SUFFIX = '[bcdfghjklmnpqrstvwxz24-9]';

const MASKS: readonly (readonly [RegExp, string])[] = [
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?)?/g, '<time>'],
  [/\b(?:\d\d\/\d\d\/\d\d |[A-Z][a-z]{2} [ \d]?\d )?\d\d:\d\d:\d\d(?:\.\d+)?(?![:\w])/g, '<time>'],
  [/(?<![\da-f])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi, '<id>'],
  [/\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?/g, '<address>'],
  [/\[[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]{0,32}\](?::\d+)?/gi, '<address>'],
  [/\b0x[\da-f]+\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,}\b(?!-)/gi, '\0'],
  [
    new RegExp(`(?:-(?:${SUFFIX}|[\\da-f]){8,10})?-(?!https)${SUFFIX}{5}(?![a-z\\d])`, 'g'),
    '-<id>',
  ],
  [/(?<![A-Za-z\d])(?:\d+(?:\.\d+)?(?:ns|us|µs|ms|s|m|h))+\b/g, '<duration>'],
  [/(?<![A-Za-z\d])\d+(?:\.\d+)?|\0/g, '<n>'],
];

/**
 * A message with what changes from one occurrence to the next masked: times, addresses, hashes,
 * generated name suffixes, durations and numbers. Digits inside a word, as in `x509`, stay.
 */
export function messageTemplate(message: string): string {
  let text = message.slice(0, MAX_LENGTH * 4);
  for (const [pattern, mask] of MASKS) text = text.replace(pattern, mask);
  return text.replace(/\s+/g, ' ').trim().slice(0, MAX_LENGTH);
}
