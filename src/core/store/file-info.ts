import { groupBy, sum } from '../model/collections';
import type { FileInfo, Problem } from '../model/files';
import { plural } from '../model/text';
import { clockSpans, type Clock } from './clock';
import { UNREADABLE, type FileLayout, type PartLayout, type SkippedLines } from './layout';
import { spanning, type StoredSegment } from './segment';

const NAMED_LINES = 5;

export function describeFile(
  layout: FileLayout,
  read: { format: string; clock: Clock; segments: StoredSegment[]; duplicateOf: string | null },
): FileInfo {
  const file = layout.artifact.path;
  const skipped = skippedLines(layout);
  const troubled = partsWithBase(layout).filter(({ part }) => part.problems.length > 0);
  const problems = troubled.flatMap(({ part, lineBase }) =>
    part.problems.map(({ line, ...rest }) => ({ file, line: line && line + lineBase, ...rest })),
  );
  const count = sum(read.segments.map((s) => s.count)) + sum(layout.parts.map((p) => p.items));
  return {
    path: file,
    format: read.format,
    source: read.segments[0]?.source ?? null,
    bytes: layout.parts.at(-1)?.bytes ?? 0,
    records: read.duplicateOf === null ? count : 0,
    skippedLines: sum(skipped.map((entry) => entry.count)),
    problems: [...problems, ...skipped.map((entry) => skipProblem(file, entry))],
    range: spanning(read.segments.map((segment) => segment.range)),
    assumptions: read.duplicateOf === null ? read.clock.assumptions(clockSpans(layout)) : [],
    duplicateOf: read.duplicateOf,
  };
}

/** Lists an archive, or a file that could not be opened, so that its problems have a place. */
export function describeUnread(path: string, problems: Problem[], isArchive: boolean): FileInfo {
  return {
    path,
    format: isArchive ? 'archive' : UNREADABLE,
    source: null,
    bytes: 0,
    records: 0,
    skippedLines: 0,
    problems,
    range: null,
    assumptions: [],
    duplicateOf: null,
  };
}

export function partsWithBase(layout: FileLayout): { part: PartLayout; lineBase: number }[] {
  let next = 0;
  return layout.parts.map((part) => {
    const lineBase = next;
    next += part.lineCount;
    return { part, lineBase };
  });
}

export function skippedLines(layout: FileLayout): SkippedLines[] {
  if (layout.parts.every(({ skipped }) => skipped.length === 0)) return [];
  const all = partsWithBase(layout).flatMap(({ part, lineBase }) =>
    part.skipped.map((entry) => ({ ...entry, lines: entry.lines.map((line) => line + lineBase) })),
  );
  return [...groupBy(all, (entry) => entry.cause)].map(([cause, entries]) => ({
    cause,
    count: sum(entries.map((entry) => entry.count)),
    lines: entries.flatMap((entry) => entry.lines),
  }));
}

function skipProblem(file: string, { cause, count, lines }: SkippedLines): Problem {
  const named = `${lines.slice(0, NAMED_LINES).join(', ')}${count > NAMED_LINES ? ', …' : ''}`;
  const what = count === 1 ? `line ${named}` : `${plural(count, 'line')} (${named})`;
  return { file, line: lines[0] ?? null, message: `Skipped ${what}: ${cause}` };
}
