import type * as vscode from 'vscode';
import { displayName } from '../../core';
import type { Position } from '../../core/model/records';
import type { Triage } from '../../core/model/run';
import type { TestResult, TestStatus } from '../../core/model/tests';
import { formatCount, formatSeconds } from '../../core/model/text';
import type { OpenRun } from '../api';
import { icon, listNodes, type Children, type PanelNode } from './node';
import { distinctTitles, hasFailure, splitTags } from './wording';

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
  const titles = distinctTitles(triage.tests.filter(hasFailure));
  const toNode = (test: TestResult): PanelNode => testNode(run, test, titles.get(test));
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
      children: listNodes(tests, toNode),
      expanded: status === 'failed',
    };
  });
  return { nodes, total: nodes.length };
}

export function testNode(run: OpenRun, test: TestResult, title?: string): PanelNode {
  const name = splitTags(displayName(test));
  const outcome = [
    test.kind === 'step' ? `${test.status} step` : test.status,
    test.informing && 'does not fail the job',
    test.durationSec !== null && formatSeconds(test.durationSec),
    test.suite,
  ];
  return {
    key: `test ${test.id}`,
    run,
    position: reasonPosition(test),
    source: test.source ?? undefined,
    label: title ?? name.title,
    description: test.reason?.text ?? name.tags,
    icon: statusIcon(test),
    status: test.status,
    details: [test.name, test.reason?.text, outcome.filter(Boolean).join(' · ')],
  };
}

/** The line that says why it failed, or else where it is reported. */
export function reasonPosition(test: TestResult): Position {
  const { file, line } = test.reason ?? test;
  return { file, line };
}

export function statusIcon({ status }: TestResult): vscode.ThemeIcon {
  return icon(...STATUS_ICONS[status]);
}
