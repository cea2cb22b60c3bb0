import type { RunManager } from '../runs/manager';
import type { RunSession } from '../runs/session';
import { icon, listNodes, type Children } from './node';
import { describeResult, fullRange } from './wording';

/** The open runs. The other views show the one that is ticked. */
export function runRoots(runs: RunManager): Children {
  return listNodes(runs.all, (run) => ({
    key: 'run',
    run,
    label: run.name,
    description: describeRun(run),
    icon: icon(run === runs.active ? 'check' : 'blank'),
    status: run === runs.active ? 'shown' : undefined,
    details: runDetails(run),
    open: () => runs.select(run),
  }))(Infinity);
}

export function describeRun({ state, triage }: RunSession): string {
  if (state === 'failed') return 'could not be opened';
  return state === 'ready' && triage ? describeResult(triage) : 'indexing…';
}

export function runDetails({ path, failure, triage }: RunSession): string[] {
  const job = [triage?.job.name, triage?.job.build, triage?.job.result].filter(Boolean).join(' · ');
  return [job, path, triage?.range && fullRange(triage.range), failure].flatMap(
    (text) => text || [],
  );
}
