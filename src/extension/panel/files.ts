import { groupBy, sum } from '../../core/model/collections';
import type { FileInfo, Problem } from '../../core/model/files';
import { term } from '../../core/model/query-text';
import type { Triage } from '../../core/model/run';
import { formatBytes, formatCount, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { icon, listNodes, severityIcon, type Children, type PanelNode } from './node';
import { baseName, fullRange } from './wording';

/** What could not be read and what was assumed, then every file by format. */
export function fileRoots(run: OpenRun, triage: Triage): Children {
  const group = (label: string, name: string, files: FileInfo[]): PanelNode => ({
    key: label,
    run,
    label,
    description: plural(files.length, 'file'),
    details: [
      label,
      `${plural(files.length, 'file')}, ${formatBytes(sum(files.map((file) => file.bytes)))}`,
    ],
    icon: icon(name),
    children: listNodes(files, (file) => fileNode(run, file)),
  });
  const nodes = triage.problems.map((problem, index) => problemNode(run, problem, index));
  const damaged = damagedFiles(triage);
  if (damaged.length > 0) {
    const node = group('Not read in full', 'warning', damaged);
    nodes.push({ ...node, icon: severityIcon('warning'), expanded: true });
  }
  const assumed = triage.files.filter((file) => file.assumptions.length > 0);
  if (assumed.length > 0) nodes.push(group('Year or zone assumed', 'clock', assumed));
  const duplicates = triage.files.filter((file) => file.duplicateOf !== null);
  if (duplicates.length > 0) nodes.push(group('Collected twice', 'copy', duplicates));
  const formats = [...groupBy(triage.files, (file) => file.format)];
  for (const [format, files] of formats.toSorted(([a], [b]) => a.localeCompare(b))) {
    nodes.push(group(format, 'files', files));
  }
  return { nodes, total: nodes.length };
}

export function damagedFiles(triage: Triage): FileInfo[] {
  return triage.files.filter((file) => file.problems.length > 0 || file.skippedLines > 0);
}

function fileNode(run: OpenRun, file: FileInfo): PanelNode {
  const { path, format, bytes, records, skippedLines, problems, assumptions, range } = file;
  const skipped = skippedLines > 0 && `${plural(skippedLines, 'line')} skipped`;
  const notes = [
    ...problems.map((problem, index) => problemNode(run, problem, index)),
    ...assumptions.map((label, index) => ({
      key: `assumption ${index}`,
      run,
      label,
      icon: icon('clock'),
    })),
  ];
  return {
    key: path,
    run,
    position: { file: path, line: 1 },
    query: file.source && records > 0 ? term('file', path) : undefined,
    label: baseName(path),
    description: skipped || problems[0]?.message || path.slice(0, -baseName(path).length - 1),
    icon: icon('file'),
    details: [
      path,
      [format, formatBytes(bytes), `${formatCount(records)} read`, skipped]
        .filter(Boolean)
        .join(' · '),
      range && fullRange(range),
      file.duplicateOf && `Not counted: ${file.duplicateOf} holds the same content.`,
      problems[0]?.message,
      ...assumptions,
    ],
    children: notes.length > 0 ? listNodes(notes, (node) => node) : undefined,
  };
}

function problemNode(run: OpenRun, { file, line, message }: Problem, index: number): PanelNode {
  return {
    key: `problem ${index}`,
    run,
    position: line === null ? undefined : { file, line },
    label: message,
    description: line === null ? undefined : `line ${formatCount(line)}`,
    icon: severityIcon('warning'),
    details: [message, line === null ? file : `${file}:${line}`],
  };
}
