/** Aligns cells in columns. Columns of figures go to the right. */
export function formatTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const columns = header.map((title, index) => ({
    width: rows.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), title.length),
    figures: rows.every((row) => /^(?:[\d,.]+(?: m?s)?|-|)$/.test(row[index] ?? '')),
  }));
  const format = (row: readonly string[]): string =>
    columns
      .map(({ width, figures }, i) => (row[i] ?? '')[figures ? 'padStart' : 'padEnd'](width))
      .join('  ')
      .trimEnd();
  return [header, ...rows].map(format).join('\n');
}
