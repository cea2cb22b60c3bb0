import * as vscode from 'vscode';
import { countTests, outlineRun, overviewParts, overviewTitle, type Topic } from '../../core';
import { sum } from '../../core/model/collections';
import type { Finding } from '../../core/model/findings';
import type { Overview } from '../../core/model/objects';
import type { Triage } from '../../core/model/run';
import { formatCount, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { answerNodes } from './answers';
import { causeNode, findingTree } from './findings';
import { withoutSharedMiddles } from './labels';
import { icon, listNodes, severityIcon, type Children, type PanelNode } from './node';
import { briefTitle } from './wording';

/** With more, the first one's evidence would push the others out of sight. */
const FEW_FINDINGS = 2;

/** The failures with their causes, then the rest, folded. With no failure, the worst findings lead. */
export function outlineRoots(run: OpenRun, triage: Triage, limit: number): Children {
  const { failed, tolerated, errors, warnings, context } = outlineRun(triage);
  const findingsIn = (topics: Topic[]): Finding[] =>
    topics.flatMap(({ finding, repeats }) => [finding, ...repeats]);
  const kinds = [
    { label: 'Other errors', findings: findingsIn(errors) },
    { label: 'Warnings', findings: findingsIn(warnings) },
    { label: 'Context', findings: findingsIn(context) },
  ].filter(({ findings }) => findings.length > 0);
  const causes = (finding: Finding): Finding[] =>
    triage.findings.filter(({ id }) => finding.causedBy.includes(id));
  const labels = withoutSharedMiddles(kinds.flatMap(({ findings }) => findings.map(briefTitle)));
  const toNode = (finding: Finding): PanelNode => ({
    ...findingTree(
      run,
      finding,
      causes(finding).map((cause) => causeNode(run, cause)),
    ),
    label: labels.get(briefTitle(finding))!,
  });

  const worst = failed.length > 0 ? [] : (kinds.shift()?.findings ?? []);
  const leading = [
    ...answerNodes(run, triage, failed),
    ...worst.map((finding, index) => ({
      ...toNode(finding),
      expanded: index === 0 && worst.length <= FEW_FINDINGS,
    })),
  ];
  const folded = kinds.map(({ label, findings }): PanelNode => ({
    ...{ key: label, run, label, description: formatCount(findings.length) },
    icon: severityIcon(findings[0]!.severity),
    children: listNodes(findings, toNode),
  }));
  if (tolerated.length > 0) {
    folded.push({
      ...{
        key: 'tolerated',
        run,
        label: 'Flaky, or allowed to fail',
        icon: severityIcon('warning'),
      },
      description: formatCount(countTests(tolerated)),
      children: listNodes(answerNodes(run, triage, tolerated), (node) => node),
    });
  }
  const overviews = triage.overviews.map((overview) => overviewNode(run, overview));
  const after = [...folded, ...overviews, ...searchNode(run, triage)];
  return { nodes: leading.slice(0, limit), total: leading.length, after };
}

/** The way on, where the findings give no answer. */
function searchNode(run: OpenRun, { records }: Triage): PanelNode[] {
  const count = sum(Object.values(records));
  if (count === 0) return [];
  const open = (): unknown => vscode.commands.executeCommand('inquest.queryRecords');
  return [
    { key: 'search', run, label: `Search ${plural(count, 'record')}`, icon: icon('search'), open },
  ];
}

function overviewNode(run: OpenRun, overview: Overview): PanelNode {
  const label = overviewTitle(overview);
  const children = listNodes(overviewParts(overview), ({ title, tally, troubles }) => ({
    ...{ key: title, run, label: title, description: tally, details: [title, tally] },
    children:
      troubles.length > 0
        ? listNodes(troubles, (text, index) => ({ key: String(index), run, label: text }))
        : undefined,
  }));
  return { key: label, run, label, icon: icon('server-environment'), children };
}
