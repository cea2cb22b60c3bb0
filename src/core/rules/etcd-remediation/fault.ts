import type { Pass } from '../../cluster/etcd';
import { LEASE_LOST_PHRASES } from '../../cluster/leases';
import { citeEach, type Labelled } from '../../model/cite';
import type { Fault, Symptom } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { quote } from '../../model/query-text';
import type { FullRecord } from '../../model/records';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Store } from '../../store/store';
import { applicable } from '../shared/page';
import { type Assessment, describeUpdate } from './assess';
import { chartMembers, markMoments, tabulateMembers } from './drawing';
import { deletionAdvice, describeDiagnosis, listUnknowns } from './wording';

/** The removal, the API server's failure and the renew deadline, with room to spare. */
const LEASE_LOSS_WITHIN_MS = 300_000;
const MAX_CITED_UPDATES = 4;
const VAIN_WAIT: Symptom = {
  pattern: /time[ds]? ?out|deadline/i,
  name: /remediat|unhealthy|health.?check|\bMHC\b/i,
  shows: 'a wait for remediation',
  seenBy: 'provoker',
};
const CERTAINTIES = {
  low: { level: 'low', reason: 'The refusal is on record, but not its grounds.' },
  medium: { level: 'medium', reason: 'The run does not show every member as it stood at the end.' },
  high: { level: 'high', reason: 'The members and their health are on record.' },
} as const;

export async function describeRemediation(store: Store, assessment: Assessment): Promise<Fault> {
  const { cluster, machine, members, now, refusals, diagnosis, deletion, state } = assessment;
  const leaseLoss = await leaseLossAfterRemoval(store, assessment);
  const { steps, fixedIn, ...words } = describeDiagnosis(assessment, leaseLoss);
  const marks = markMoments(assessment, leaseLoss);
  const times = marks.length > 0 ? marks.map(({ from }) => from) : [state?.candidate?.since ?? NaN];
  const range = { from: Math.min(...times), to: Math.max(...times) };
  const unknowns = listUnknowns(assessment);
  const namespace = cluster.namespace ?? null;
  return {
    ...words,
    identity: [diagnosis ?? 'unknown'],
    facts: {
      ...{ cluster: cluster.name, namespace, machine, member: assessment.member ?? null },
      members: members.length || null,
      quorum: members[0] ? now.needed : null,
      unhealthyMembers: now.down.map(({ name }) => name),
      refusals: cluster.passes.length > 0 ? refusals.length : null,
      firstRefusal: toIso(refusals[0]?.refusal?.time),
      lastRefusal: toIso(refusals.at(-1)?.refusal?.time),
      safeToDelete: assessment.safeToDelete,
      diagnosis,
      fixedIn: fixedIn ?? null,
    },
    evidence: citeAssessment(assessment, leaseLoss),
    nextSteps: applicable([
      deletionAdvice(assessment),
      ...steps,
      fixedIn && `Upgrade Cluster API: ${fixedIn} fixes this.`,
    ]),
    subjects: [{ kind: 'Machine', namespace, name: machine }],
    affects: [{ kind: 'Cluster', namespace, name: cluster.name }],
    range: Number.isNaN(range.from) ? null : range,
    ending: deletion ? 'recovered' : 'lasted',
    symptoms: [VAIN_WAIT],
    certainty: CERTAINTIES[diagnosis === null ? 'low' : unknowns.length > 0 ? 'medium' : 'high'],
    unknowns,
    sections: tabulateMembers(assessment),
    chart: chartMembers(assessment, marks),
    spans: marks.map((mark) => ({ ...mark, group: 'etcd', lane: `${cluster.name}: ${machine}` })),
    queries: [{ label: `Everything about ${machine}`, query: quote(machine) }],
  };
}

/** Only the controller's own log counts: other programs lose leases too. */
async function leaseLossAfterRemoval(
  store: Store,
  { diagnosis, lastListed, refusals }: Assessment,
): Promise<FullRecord | undefined> {
  const { file, time } = lastListed?.first ?? {};
  if (diagnosis !== 'member-already-removed' || time == null) return undefined;
  const refused = refusals.find((pass) => (pass.first.time ?? 0) > time)?.first.time ?? Infinity;
  const to = Math.min(time + LEASE_LOSS_WITHIN_MS, refused);
  return (await store.find({ file, from: time, to, phrases: LEASE_LOST_PHRASES, limit: 1 }))[0];
}

function citeAssessment(assessment: Assessment, leaseLoss: FullRecord | undefined): Evidence[] {
  const { refusals, lastListed, removal, trouble, without, state, deletion, cluster } = assessment;
  const last = refusals.at(-1);
  const count = (pass?: Pass): string => plural(pass?.members?.names.length ?? 0, 'member');
  const waits = state?.candidate
    ? `waits for remediation (${state.candidate.reason})`
    : 'as it was dumped';
  return citeEach([
    ...[trouble[0], trouble.at(-1)].map((event, index): Labelled => [
      event?.record,
      `etcd ${index > 0 ? 'still ' : ''}${event?.kind === 'stalled' ? 'fails requests' : 'has no leader'}`,
    ]),
    ...assessment.updates
      .slice(0, MAX_CITED_UPDATES)
      .map((one): Labelled => [one.seen, `After the last member list, ${describeUpdate(one)}`]),
    [lastListed?.members?.record, `etcd has ${count(lastListed)}, ${assessment.member} among them`],
    [lastListed?.projection?.record, 'The last check links the member to the Machine'],
    [removal?.record, 'etcd removes the member'],
    [leaseLoss, 'The controller loses its lease before it deletes the Machine'],
    [last?.members?.record, `The controller's last list has ${count(last)}`],
    [last?.projection?.record, "The controller's count of healthy members"],
    [last?.minimum, 'The three-member minimum applies'],
    [refusals[0]?.refusal, 'The first refusal'],
    [last?.refusal, `The last of ${plural(refusals.length, 'refusal')}`],
    [cluster.events.find((e) => e.kind === 'unreachable')?.record, 'etcd cannot reach a peer'],
    [deletion, 'The controller deletes the Machine'],
    ...without.down.map(({ name, health }): Labelled => [health, `Member ${name} is unhealthy`]),
    [state, `The Machine ${state?.node ? '' : 'has no Node and '}${waits}`],
  ]);
}
