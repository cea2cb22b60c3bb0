import type { Section } from './findings';
import { formatCount } from './text';

/** Shows at most `limit` rows of a table, and counts the rest. */
export function firstRows(section: Section, limit: number): Section {
  const hidden = section.rows.length - limit;
  if (hidden <= 0) return section;
  const note = `And ${formatCount(hidden)} more. ${section.note ?? ''}`.trim();
  return { ...section, rows: section.rows.slice(0, limit), note };
}
