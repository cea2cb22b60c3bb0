/** Part of a text, by offsets. */
export interface Span {
  start: number;
  end: number;
}

export interface Edit {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Where a span is after an edit; null once all its text is gone. Typing at an edge stays outside. */
export function followEdit({ start, end }: Span, edit: Edit): Span | null {
  const from = edit.rangeOffset;
  const to = from + edit.rangeLength;
  const growth = edit.text.length - edit.rangeLength;
  if (to <= start) return { start: start + growth, end: end + growth };
  if (from >= end) return { start, end };
  if (from <= start && to >= end) return null;
  if (from < start) return { start: to + growth, end: end + growth };
  return { start, end: to > end ? from : end + growth };
}

/**
 * Finds a span in a changed copy of its text when the edits are not known. It must lie in the part
 * that both share, or else its line must occur exactly once in each.
 */
export function findAgain(span: Span, before: string, after: string): Span | null {
  const moved = (by: number): Span => ({ start: span.start + by, end: span.end + by });
  const lineStart = before.lastIndexOf('\n', span.start) + 1;
  const lineEnd = before.indexOf('\n', span.end);
  const line = before.slice(lineStart, lineEnd < 0 ? undefined : lineEnd).trimEnd();
  if (after.startsWith(before.slice(0, span.end + 1))) return span;
  if (after.endsWith(before.slice(lineStart))) return moved(after.length - before.length);
  const content = line.trimStart();
  const isUniqueIn = (text: string): boolean =>
    text.includes(content) && text.indexOf(content) === text.lastIndexOf(content);
  if (!isUniqueIn(before) || !isUniqueIn(after)) return null;
  return moved(after.indexOf(content) - before.indexOf(content));
}
