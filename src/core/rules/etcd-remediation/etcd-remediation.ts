import type { FindingDraft } from '../../model/findings';
import type { SourceHint } from '../../model/places';
import { quote } from '../../model/query-text';
import type { FullRecord, TimeRange } from '../../model/records';
import type { TestResult } from '../../model/tests';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule, RuleContext } from '../unported';
import { assess, type Assessment } from './assess';
import { readClusters } from './clusters';
import { CONTROLLER_PHRASES, LEASE_PHRASES } from './controller-log';
import { MEMBER_PHRASES } from './member-log';
import { isDown, quorumSize } from './members';
import { chartMembers, citeAssessment, markMoments, tabulateMembers } from './drawing';
import { deletionAdvice, listUnknowns, describeDiagnosis } from './wording';

/** The removal, the API server's failure and the renew deadline, with room to spare. */
const LEASE_LOSS_WITHIN_MS = 300_000;
const ABOUT_REMEDIATION = /remediat|unhealthy|health.?check|\bMHC\b/i;

export const etcdRemediation: Rule = {
  name: 'etcd-remediation',
  description: 'Cluster API refuses to replace a control plane Machine for the sake of etcd.',
  phrases: [...CONTROLLER_PHRASES, ...MEMBER_PHRASES],

  async run(context) {
    const drafts: FindingDraft[] = [];
    for (const cluster of await readClusters(context.store)) {
      const refused = [
        ...cluster.passes.flatMap((pass) => (pass.refusal && pass.machine) || []),
        ...cluster.machines.filter((m) => m.refusedForQuorum && !m.deleting).map((m) => m.name),
      ];
      const last = cluster.passes.at(-1);
      const waiting = [
        ...cluster.machines.filter((m) => m.candidate).map((m) => m.name),
        ...(last?.machine && !last.deletion ? [last.machine] : []),
      ];
      for (const machine of new Set([...refused, ...waiting])) {
        const assessment = assess(cluster, machine);
        // With quorum lost, the controller fails before it gets as far as refusing.
        if (!refused.includes(machine) && assessment.diagnosis !== 'quorum-lost') continue;
        drafts.push(await draftOf(assessment, context));
      }
    }
    return drafts;
  },
};

async function draftOf(assessment: Assessment, context: RuleContext): Promise<FindingDraft> {
  const { cluster, machine, members, voters, refusals, diagnosis, deletion } = assessment;
  const leaseLoss = await leaseLossAfterRemoval(assessment, context.store);
  const { title, summary, steps, fixedIn, alternative } = describeDiagnosis(assessment, leaseLoss);
  const marks = markMoments(assessment, leaseLoss);
  const times = marks.length > 0 ? marks.map((m) => m.from) : [assessment.state?.candidate?.since];
  const known = times.filter((time) => time != null);
  const range = known.length > 0 ? { from: Math.min(...known), to: Math.max(...known) } : null;
  const tests = context.tests.filter((test) => waitedForIt(test, assessment, range));
  const unknowns = listUnknowns(assessment);
  const advice = deletionAdvice(assessment);
  const lane = `${cluster.name}: ${machine}`;
  return {
    severity: deletion && tests.length === 0 ? 'warning' : 'error',
    title,
    summary,
    identity: [diagnosis ?? 'unknown'],
    facts: {
      cluster: cluster.name,
      namespace: cluster.namespace ?? null,
      machine,
      member: assessment.member ?? null,
      members: members?.length ?? null,
      quorum: members ? quorumSize(voters.length) : null,
      unhealthyMembers: voters.filter(isDown).map(({ name }) => name),
      refusals: cluster.passes.length > 0 ? refusals.length : null,
      firstRefusal: toIso(refusals[0]?.refusal?.time),
      lastRefusal: toIso(refusals.at(-1)?.refusal?.time),
      safeToDelete: assessment.safeToDelete,
      diagnosis,
      fixedIn: fixedIn ?? null,
    },
    evidence: citeAssessment(assessment, leaseLoss),
    confidence: rateCertainty(assessment, unknowns),
    range,
    nextSteps: [
      advice,
      ...steps,
      ...(fixedIn ? [`Upgrade Cluster API: ${fixedIn} fixes this.`] : []),
    ],
    unknowns,
    alternative,
    explains: tests.map((test) => test.id),
    hints: tests.map((test): SourceHint => ({
      kind: 'test',
      testId: test.id,
      role: 'failing',
      message: title,
    })),
    sections: tabulateMembers(assessment),
    chart: chartMembers(assessment, marks),
    spans: marks.map((mark) => ({ ...mark, group: 'etcd', lane })),
    queries: [{ label: `Everything about ${machine}`, query: quote(machine) }],
  };
}

/** Only the controller's own log counts: other programs lose leases too. */
async function leaseLossAfterRemoval(
  { diagnosis, lastListed, refusals }: Assessment,
  store: Store,
): Promise<FullRecord | undefined> {
  const { file, time } = lastListed?.first ?? {};
  if (diagnosis !== 'member-already-removed' || time == null) return undefined;
  const refused = refusals.find((pass) => (pass.first.time ?? 0) > time)?.first.time ?? Infinity;
  const to = Math.min(time + LEASE_LOSS_WITHIN_MS, refused);
  return (await store.find({ file, from: time, to, phrases: LEASE_PHRASES, limit: 1 }))[0];
}

/** Specs run side by side, each with its own cluster, so overlap in time is not enough. */
function waitedForIt(
  test: TestResult,
  { cluster, machine }: Assessment,
  range: TimeRange | null,
): boolean {
  if (test.status !== 'failed' && test.status !== 'flaky') return false;
  const words = (test.failure ?? '').split(/[^\w-]+/);
  if (words.includes(machine)) return true;
  const { start, end } = test;
  if (!range || start === null || end === null || start > range.to || end < range.from)
    return false;
  return words.includes(cluster.name) || ABOUT_REMEDIATION.test(test.name);
}

function rateCertainty(
  { diagnosis, refusals }: Assessment,
  unknowns: string[],
): FindingDraft['confidence'] {
  if (diagnosis === null)
    return { level: 'low', reason: 'The refusal is on record, but not its grounds.' };
  if (unknowns.length > 0) {
    return {
      level: 'medium',
      reason: 'The run does not show every member as it stood at the end.',
    };
  }
  const basis = refusals.length > 0 ? `at ${plural(refusals.length, 'refusal')}` : 'at the end';
  return { level: 'high', reason: `The members and their health are on record ${basis}.` };
}
