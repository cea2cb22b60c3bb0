/** The indentation that all lines share, as a log has when it was copied from a message or a page. */
export function sharedMargin(lines: readonly { text: string }[]): number {
  const indents = lines.flatMap(({ text }) => (text.trim() ? text.search(/[^ ]/) : []));
  return indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
}

export function withoutMargin<Line extends { text: string }>(line: Line, width: number): Line {
  const hasMargin = width > 0 && line.text.startsWith(' '.repeat(width));
  return hasMargin ? { ...line, text: line.text.slice(width) } : line;
}
