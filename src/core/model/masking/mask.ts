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
  return Array.from(text.matchAll(pattern), ({ 0: whole, 1: lead = '', index }) => ({
    start: index + lead.length,
    end: index + whole.length,
  }));
}

export function maskSpans(text: string, spans: Span[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end, quote = '' } of spans.sort((a, b) => a.start - b.start)) {
    if (end <= start) continue;
    if (start > done || masked === '') masked += text.slice(done, start) + quote + MASK + quote;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
