import { podLogLines } from '../../core';
import type { PodLog } from '../../core/model/objects';
import { plural } from '../../core/model/text';

export const LOG_PAGE = 20_000;

export interface LogPage {
  text: string;
  /** The document's lines that lead to other pages. */
  turns: { line: number; offset: number }[];
}

/** Keys are sorted, since an audit log and a dump give them in different orders. */
export async function revisionText(
  revision: { body: object; partial: boolean } | null,
): Promise<string> {
  if (!revision) return '# The run holds no body of this revision.\n';
  const { stringify } = await import('yaml');
  const note = revision.partial
    ? '# Rebuilt from a request or a printout: a field that is not here may have been set.\n'
    : '';
  const style = { indentSeq: false, lineWidth: 0, aliasDuplicateObjects: false };
  return note + stringify(revision.body, { ...style, sortMapEntries: true });
}

export function logPageText(log: PodLog, offset: number): LogPage {
  if (log.total === 0) return { text: 'The run holds no log of this pod.', turns: [] };
  const lines = podLogLines(log).flatMap((text) => text.split(/\r\n?|\n/));
  const turns: LogPage['turns'] = [];
  if (offset > 0) {
    lines.unshift(`… ${plural(offset, 'earlier line')}. Follow this link to read on.`);
    turns.push({ line: 0, offset: Math.max(0, offset - LOG_PAGE) });
  }
  const next = offset + log.lines.length;
  if (next < log.total) {
    turns.push({ line: lines.length, offset: next });
    lines.push(`… ${plural(log.total - next, 'later line')}. Follow this link to read on.`);
  }
  return { text: lines.join('\n'), turns };
}
