import * as vscode from 'vscode';
import { type Json, LATENCY_RULE } from '../../core/model/findings';
import { term } from '../../core/model/query-text';
import { formatSeconds, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { inform } from '../notify';
import { plainText } from '../plain-text';
import type { Shell } from '../shell';
import { findingsOfRule, chooseAndShow } from './choose-finding';

const ROW_LIMIT = 50;

/** The calls that missed their threshold or, when none did, the slowest. */
export async function showSlowApiCalls(shell: Shell, run: OpenRun): Promise<void> {
  const findings = findingsOfRule(run, LATENCY_RULE);
  if (findings.length > 0) return chooseAndShow(shell, run, findings, 'Calls over their threshold');
  const { rows, note } = await run.engine.latency({});
  if (rows.length === 0) {
    const reason = note ?? 'It holds no audit log, API server metrics or latency summary.';
    return inform(`There are no API call times in ${run.name}. ${reason}`);
  }
  const slowest = rows.toSorted((a, b) => Number(b.perc99Sec) - Number(a.perc99Sec));
  const choice = await vscode.window.showQuickPick(slowest.slice(0, ROW_LIMIT).map(toChoice), {
    title: 'No API call is reported as too slow',
    placeHolder: 'The slowest by 99th percentile. Pick one to list its requests',
  });
  if (!choice) return;
  if (run.triage?.records.audit) return shell.workbench.showRecords(run, { query: choice.query });
  inform(`${run.name} holds no audit log, so its requests cannot be listed.`);
}

function toChoice(row: Record<string, Json>): vscode.QuickPickItem & { query: string } {
  const text = (key: string): string => (typeof row[key] === 'string' ? row[key] : '');
  const seconds = (key: string): string =>
    typeof row[key] === 'number' ? formatSeconds(row[key]) : 'unknown';
  const target = [text('resource'), text('subresource')].filter(Boolean).join('/');
  const calls = typeof row.count === 'number' ? ` · ${plural(row.count, 'call')}` : '';
  const verb = AUDIT_VERBS[text('verb')] ?? text('verb').toLowerCase();
  const terms = ['resource', 'subresource'].map((key) => term(key, text(key)));
  return {
    label: plainText(`${text('verb')} ${target}`),
    description: plainText(
      `${text('scope')} · p99 ${seconds('perc99Sec')}, threshold ${seconds('thresholdSec')}${calls}`,
    ),
    query: ['source:audit', term('verb', verb), ...terms].join(' '),
  };
}

/** Metrics name the HTTP method where the audit log names the action. */
const AUDIT_VERBS: Record<string, string> = { POST: 'create', PUT: 'update', APPLY: 'patch' };
