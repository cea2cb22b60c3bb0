import type { Member } from '../../cluster/etcd';
import type { FullRecord } from '../../model/records';
import { joinWords, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import { applicable } from '../shared/page';
import type { Assessment } from './assess';

export interface Wording {
  title: string;
  summary: string;
  steps: (string | undefined)[];
  /** The first Cluster API release without the fault. */
  fixedIn?: string;
  alternative?: string;
}

const MEMBER_LIST = 'etcdctl member list and etcdctl endpoint health --cluster';

const names = (members: Member[]): string => joinWords(members.map(({ name }) => name));

export function describeDiagnosis(
  assessment: Assessment,
  leaseLoss: FullRecord | undefined,
): Wording {
  const { machine, member, now, without, learners, refusals } = assessment;
  const down = names(without.down);
  const voters = plural(now.size, 'member');
  const fixedIn = refusals.at(-1)?.minimum && 'v0.3.17';
  switch (assessment.diagnosis) {
    case 'member-already-removed':
      return {
        title: `etcd member already removed: remediation of ${machine} is stuck`,
        summary: `Member ${member} left etcd${leaseLoss ? ', but the controller lost its lease before it deleted the Machine' : ' but its Machine stayed'}, and the controller now refuses to go on with ${voters}, though the deletion would not change etcd.`,
        steps: [
          leaseLoss &&
            'Find out why the controller lost the API server. If the API address was on this node, move it before remediating.',
        ],
        fixedIn,
      };
    case 'never-joined':
      return {
        title: `Never joined etcd: remediation of ${machine} is refused needlessly`,
        summary: `${machine} never got a Node, so it has no etcd member, yet the controller refuses a deletion that would leave etcd's ${voters} as they are.`,
        steps: [`Read ${machine}'s cloud-init and kubeadm output to see why it never joined.`],
        fixedIn,
      };
    case 'name-mismatch':
      return {
        title: `etcd name mismatch: remediation of ${machine} is refused needlessly`,
        summary: `The controller compares member names with the Machine's name, so it counts ${machine}'s own member ${member} as an unhealthy survivor; without it, ${without.healthy} of ${without.size} are healthy and quorum is ${without.needed}.`,
        steps: down ? [`Repair etcd on ${down} first.`] : [],
        fixedIn: 'v0.3.15',
      };
    case 'rightly-refused':
      return down
        ? {
            title: `etcd on ${down} is down: remediation of ${machine} is rightly refused`,
            summary: `The refusal is correct: ${down} ${without.down[1] ? 'are' : 'is'} unhealthy, so removing ${machine} would leave ${without.healthy} of ${plural(without.size, 'member')} healthy, where quorum is ${without.needed}.`,
            steps: [`Repair etcd on ${down}. Remediation then goes on by itself.`],
            alternative: `etcd on ${down} may be running, and only out of the controller's reach.`,
          }
        : {
            title: `Too few etcd members: remediation of ${machine} is rightly refused`,
            summary: `The refusal is correct: etcd has only ${voters} and needs ${now.needed}, and ${machine} is one of them.`,
            steps: ['Bring the control plane to three healthy members.'],
          };
    case 'learner-pending':
      return {
        title: `Remediation of ${machine} waits for an etcd learner`,
        summary: `etcd has ${plural(learners, 'learner')} not yet promoted, and the controller changes no membership until there is none.`,
        steps: [
          'If the learner belongs to a Machine that is joining, wait for it. If a failed join left it behind, remove it with etcdctl member remove.',
        ],
      };
    case 'quorum-lost':
      return quorumLost(assessment);
    case null:
      return {
        title: `Remediation of ${machine} is refused, and the run does not show why`,
        summary: `The controller will not remediate ${machine}, but the run does not hold enough on its member and the others' health to check that.`,
        steps: [],
      };
  }
}

function quorumLost({ cluster, machine, now, loss, trouble }: Assessment): Wording {
  const doubt = loss === 'shown' ? undefined : 'probably ';
  const signs = applicable([
    !doubt &&
      (trouble.some(({ kind }) => kind === 'leaderless') ? 'has no leader' : 'fails requests'),
    now.size > 0 &&
      !now.mayHold &&
      `has ${now.down.length} of ${plural(now.size, 'member')} reported unhealthy, where quorum is ${now.needed}`,
  ]);
  return {
    title: `etcd of ${cluster.name} has ${doubt ?? ''}lost quorum, so ${machine} cannot be remediated`,
    summary: `etcd ${signs.join(' and ')}; no member can be removed or added until a majority is back.`,
    steps: [
      doubt && `Confirm it with ${MEMBER_LIST}.`,
      'Bring the stopped members back with their data. If they are gone for good, restore etcd from a snapshot.',
    ],
    alternative: doubt && "The members are running, and only out of the controller's reach.",
  };
}

/** Someone may act on this against a real cluster. */
export function deletionAdvice({ safeToDelete, machine, survivors, deletion }: Assessment): string {
  if (deletion) {
    const when = deletion.time === null ? '' : ` at ${formatClock(deletion.time)}`;
    return `Nothing to delete: the controller remediated ${machine}${when}.`;
  }
  if (safeToDelete === false)
    return `Do not delete ${machine} by hand: it is not safe for etcd's quorum.`;
  if (safeToDelete === null) {
    return `Whether deleting ${machine} by hand is safe is unknown. Do not, until ${MEMBER_LIST} show that the other members are healthy and keep quorum.`;
  }
  return `Check the live member list first (${MEMBER_LIST}). If it still shows ${names(survivors)} healthy, it is safe to delete Machine ${machine} by hand.`;
}

export function listUnknowns(assessment: Assessment): string[] {
  const { machine, member, members, survivors, now, state, doubts, loss, trouble } = assessment;
  const dump = 'A dump of the Machines (kubectl get machines -o yaml) would tell.';
  const unreported = survivors.filter(({ health }) => !health);
  const stale = survivors.filter(({ health }) => health?.stale);
  const reported = stale[0]?.health?.time;
  const isUnexplained = members[0] && member && !assessment.listedNow && !assessment.diagnosis;
  return applicable([
    !assessment.cluster.passes.some((pass) => pass.members) &&
      "etcd's own member list. The control plane controller's log prints it at each refusal.",
    !state && !member && `Which member is ${machine}'s, if any. ${dump}`,
    isUnexplained && `Whether ${member} was removed or never joined. etcd's own log would tell.`,
    doubts[0] && `The members as they are now: ${joinWords(doubts)}. ${MEMBER_LIST} would tell.`,
    unreported[0] && `The health of ${names(unreported)}. ${dump}`,
    reported && `The health of ${names(stale)} since ${formatClock(reported)}. ${dump}`,
    trouble[0] && !loss
      ? "Whether etcd still has quorum: it reported trouble after the last member list. Every member's log would tell."
      : loss !== 'shown' &&
        now.size > 0 &&
        !now.mayHold &&
        "Whether quorum is lost already, or the members are only out of reach. etcd's own log would tell.",
  ]);
}
