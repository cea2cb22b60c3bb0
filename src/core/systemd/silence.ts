const SILENCER = /(?:#|;|\/\/)\s*inquest-ignore(-file)?:?([\w\s,-]*)/;
const COMMENT_LINE = /^\s*(?:#|;|\/\/)/;

/**
 * Whether a comment silences `code` on `line` (from 1): `inquest-ignore: CODE` on that line or in
 * the comments right above it, or `inquest-ignore-file: CODE` anywhere.
 */
export function isSilenced(lines: readonly string[], line: number, code: string): boolean {
  let first = line;
  while (COMMENT_LINE.test(lines[first - 2] ?? '')) first--;
  return lines.some((text, index) => {
    const match = text.includes('inquest-ignore') ? SILENCER.exec(text) : null;
    if (!match?.[2]?.split(/[\s,]+/).includes(code)) return false;
    return match[1] !== undefined || (index + 1 >= first && index + 1 <= line);
  });
}

/** The comment that silences `code` on the line below it. */
export function silencingComment(code: string): string {
  return `# inquest-ignore: ${code}`;
}
