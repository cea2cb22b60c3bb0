import { shortPosition } from '../../core/model/short-place';
import type { Evidence, Finding } from '../../core/model/findings';
import type { SourceMark } from '../../core/model/places';
import { formatClock } from '../../core/model/time';
import type { OpenRun } from '../api';
import { icon, listNodes, severityIcon, type Children, type PanelNode } from './node';
import { briefTitle, fullRange, fullTime } from './wording';

/** A finding that unfolds to some rows that lead, its places in the source and its evidence. */
export function findingTree(run: OpenRun, finding: Finding, leading: PanelNode[]): PanelNode {
  const count = leading.length + finding.sources.length + finding.evidence.length;
  const children = (limit: number): Children =>
    listNodes(
      [
        ...leading,
        ...finding.sources.map((mark, at) => sourceNode(run, mark, at)),
        ...finding.evidence.map((evidence, at) => evidenceNode(run, evidence, at)),
      ],
      (node) => node,
    )(limit);
  return { ...findingNode(run, finding), children: count > 0 ? children : undefined };
}

export function findingNode(run: OpenRun, finding: Finding): PanelNode {
  const { title, summary, severity, confidence, range, nextSteps } = finding;
  return {
    key: `finding ${finding.id}`,
    run,
    finding,
    label: briefTitle(finding),
    description: range ? formatClock(range.from) : undefined,
    icon: severityIcon(severity),
    status: severity,
    details: [
      title,
      summary,
      nextSteps[0] && `Next: ${nextSteps[0]}`,
      [severity, `${confidence.level} confidence`, range && fullRange(range)]
        .filter(Boolean)
        .join(' · '),
    ],
  };
}

export function causeNode(run: OpenRun, cause: Finding): PanelNode {
  return {
    ...findingNode(run, cause),
    label: `Caused by: ${briefTitle(cause)}`,
    icon: icon('reply'),
  };
}

export function sourceNode(run: OpenRun, mark: SourceMark, index: number): PanelNode {
  return {
    key: `source ${index}`,
    run,
    source: mark,
    label: shortPosition(mark),
    description: mark.message,
    icon: icon('code', 'textLink.foreground'),
    status: 'in your source',
    details: [mark.message, `${mark.file}:${mark.line}`],
  };
}

function evidenceNode(run: OpenRun, evidence: Evidence, index: number): PanelNode {
  const { file, line, label, excerpt, time } = evidence;
  return {
    key: `evidence ${index}`,
    run,
    position: { file, line },
    label,
    description: shortPosition(evidence),
    icon: icon('quote'),
    status: 'evidence',
    details: [label, excerpt, `${file}:${line}`, time != null && fullTime(time)],
  };
}
