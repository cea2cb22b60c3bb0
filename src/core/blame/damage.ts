import type { FileInfo } from '../model/files';
import type { Finding } from '../model/findings';
import type { TimeRange } from '../model/records';
import { parentFolder } from '../model/text';
import type { ColumnStore } from '../store/column-store';
import { skippedLines } from '../store/file-info';

const MAX_NOTES = 3;

interface Damage {
  file: FileInfo;
  message: string;
  /** When the lost lines may have been written. */
  spans: TimeRange[];
}

/** Adds to each finding's unknowns the damage that touches the files and the span it relies on. */
export function noteDamage(findings: readonly Finding[], store: ColumnStore): Finding[] {
  const damage = store.files.flatMap((file) => damageIn(file, store));
  if (damage.length === 0) return [...findings];
  return findings.map((finding) => {
    const cited = new Set(finding.evidence.map((evidence) => evidence.file));
    const siblings = new Set([...cited].map((path) => siblingKey(path, store)));
    const relevant = ({ file }: Damage): boolean =>
      file.format === 'archive'
        ? [...cited].some((path) => path.startsWith(`${file.path}!`))
        : cited.has(file.path) || (!!file.source && siblings.has(siblingKey(file.path, store)));
    const { from, to } = finding.range ?? { from: -Infinity, to: Infinity };
    const notes = damage
      .filter((d) => relevant(d) && d.spans.some((span) => span.from <= to && span.to >= from))
      .slice(0, MAX_NOTES)
      .map(({ file, message }) => `Damage may hide evidence for this. ${file.path}: ${message}`);
    return { ...finding, unknowns: [...finding.unknowns, ...notes] };
  });
}

/** A rotated log's other files count too: the lost line may be the one that was not cited. */
function siblingKey(path: string, store: ColumnStore): string {
  const file = store.file(path);
  return [parentFolder(path), file?.info.source, file?.layout.parts[0]?.node].join('\n');
}

function damageIn(file: FileInfo, store: ColumnStore): Damage[] {
  if (file.duplicateOf !== null || file.problems.length === 0) return [];
  const layout = store.file(file.path)?.layout;
  const skipped = layout ? skippedLines(layout) : [];
  return file.problems.map(({ line, message }) => {
    const entry = skipped.find(({ cause }) => message.endsWith(cause));
    const spans = (entry?.lines ?? [line]).map((at) => spanAround(file, at, store));
    if (entry && entry.count > entry.lines.length) spans.at(-1)!.to = Infinity;
    return { file, message, spans };
  });
}

function spanAround(file: FileInfo, line: number | null, store: ColumnStore): TimeRange {
  if (line === null) return { from: file.range?.from ?? -Infinity, to: Infinity };
  const before = store.recordAt(file.path, line);
  if (before === null) return { from: -Infinity, to: file.range?.from ?? Infinity };
  const from = store.row(before).time ?? -Infinity;
  const to = (store.has(before + 1) ? store.row(before + 1).time : null) ?? Infinity;
  return { from: Math.min(from, to), to: Math.max(from, to) };
}
