/** Stands where a credential was. It needs no escaping, so JSON that holds it stays JSON. */
export const MASK = '[redacted]';

/** Where a credential lies in a text. */
export interface Span {
  start: number;
  end: number;
  /** Goes around the mask, where JSON had a number or an object. */
  quote?: string;
}

/** The span of each match, less its first group, which must open the match. */
export function spansAfterLead(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  // `matchAll` copies the pattern, which costs more than searching a line.
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    spans.push({ start: match.index + (match[1]?.length ?? 0), end: pattern.lastIndex });
  }
  return spans;
}

export function maskSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let masked = '';
  let done = 0;
  for (const { start, end, quote = '' } of spans.sort((a, b) => a.start - b.start)) {
    if (end <= start) continue;
    if (start > done || masked === '') masked += text.slice(done, start) + quote + MASK + quote;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
