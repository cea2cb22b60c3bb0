import { shortPosition } from '../../core/model/short-place';
import type { Finding } from '../../core/model/findings';
import type { Triage } from '../../core/model/run';
import type { TestResult, TestStatus } from '../../core/model/tests';
import { formatCount, formatSeconds } from '../../core/model/text';
import type { OpenRun } from '../api';
import { findingNode } from './findings';
import { icon, listOf, type Children, type PanelNode } from './node';
import { isFailure, splitTags } from './wording';

const STATUS_ICONS: Record<TestStatus, [name: string, colour: string]> = {
  failed: ['error', 'testing.iconFailed'],
  flaky: ['warning', 'problemsWarningIcon.foreground'],
  passed: ['pass', 'testing.iconPassed'],
  skipped: ['debug-step-over', 'testing.iconSkipped'],
};
/** With more flakes than this, they would push the folded groups out of sight. */
const UNFOLDED_FLAKES = 10;

/** Failures, then the rest folded by status. */
export function testRoots(run: OpenRun, triage: Triage): Children {
  const findings = new Map(triage.findings.map((finding) => [finding.id, finding]));
  const toNode = (test: TestResult): PanelNode =>
    testNode(
      run,
      test,
      test.findings.flatMap((id) => findings.get(id) ?? []),
    );
  const nodes = (['failed', 'flaky', 'passed', 'skipped'] as const).flatMap((status) => {
    const tests = triage.tests.filter((test) => test.status === status);
    const unfolded = { failed: 50, flaky: UNFOLDED_FLAKES, passed: 0, skipped: 0 }[status];
    if (tests.length <= unfolded) return tests.map(toNode);
    return {
      key: status,
      run,
      label: status.charAt(0).toUpperCase() + status.slice(1),
      description: formatCount(tests.length),
      icon: icon(...STATUS_ICONS[status]),
      children: listOf(tests, toNode),
      expanded: status === 'failed',
    };
  });
  return { nodes, total: nodes.length };
}

function testNode(run: OpenRun, test: TestResult, findings: Finding[]): PanelNode {
  const { title, tags } = splitTags(test.name);
  const position = { file: test.file, line: test.line };
  const outcome = [
    test.kind === 'step' ? `${test.status} step` : test.status,
    test.informing && 'does not fail the job',
    test.durationSec !== null && formatSeconds(test.durationSec),
    test.suite,
  ];
  const children = findings.map((finding) => findingNode(run, finding));
  if (test.source) {
    children.push({
      key: 'source',
      run,
      source: test.source,
      label: shortPosition(test.source),
      icon: icon('code', 'textLink.foreground'),
      details: [`${test.source.file}:${test.source.line}`],
    });
  }
  if (isFailure(test) && test.failure) {
    children.push({
      key: 'report',
      run,
      position,
      label: test.failure,
      icon: icon('quote'),
      details: [test.failure, `${test.file}:${test.line}`],
    });
  }
  return {
    key: `test ${test.id}`,
    run,
    position,
    source: test.source ?? undefined,
    label: title,
    description: tags,
    icon: icon(...STATUS_ICONS[test.status]),
    status: test.status,
    details: [test.name, outcome.filter(Boolean).join(' · '), test.failure],
    children: children.length > 0 ? listOf(children, (node) => node) : undefined,
  };
}
