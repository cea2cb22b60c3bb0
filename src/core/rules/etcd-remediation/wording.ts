import type { FullRecord } from '../../model/records';
import { joinWords, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import { type Assessment, listDoubts } from './assess';
import { isDown, isHealthy, quorumSize } from './members';

export interface Wording {
  title: string;
  summary: string;
  steps: string[];
  /** The first Cluster API release without the fault. */
  fixedIn?: string;
  alternative?: string;
}

const MEMBER_LIST = 'etcdctl member list and etcdctl endpoint health --cluster';

export function describeDiagnosis(
  assessment: Assessment,
  leaseLoss: FullRecord | undefined,
): Wording {
  const { machine, member, voters, survivors, learners } = assessment;
  const down = joinWords(survivors.filter(isDown).map(({ name }) => name));
  const are = survivors.filter(isDown).length > 1 ? 'are' : 'is';
  const left = survivors.filter(isHealthy).length;
  switch (assessment.diagnosis) {
    case 'member-already-removed':
      return {
        title: `etcd member already removed: remediation of ${machine} is stuck`,
        summary: `Member ${member} left etcd${leaseLoss ? ', but the controller lost its lease before it deleted the Machine' : ' but its Machine stayed'}, and the controller now refuses to go on with ${plural(voters.length, 'member')}, though the deletion would not change etcd.`,
        steps: leaseLoss
          ? [
              'Find out why the controller lost the API server. If the API address was on this node, move it before remediating.',
            ]
          : [],
        fixedIn: assessment.refusals.at(-1)?.minimum && 'v0.3.17',
      };
    case 'never-joined':
      return {
        title: `Never joined etcd: remediation of ${machine} is refused needlessly`,
        summary: `${machine} never got a Node, so it has no etcd member, yet the controller refuses a deletion that would leave etcd's ${plural(voters.length, 'member')} as they are.`,
        steps: [`Read ${machine}'s cloud-init and kubeadm output to see why it never joined.`],
        fixedIn: assessment.refusals.at(-1)?.minimum && 'v0.3.17',
      };
    case 'name-mismatch':
      return {
        title: `etcd name mismatch: remediation of ${machine} is refused needlessly`,
        summary: `The controller compares member names with the Machine's name, so it counts ${machine}'s own member ${member} as an unhealthy survivor; without it, ${left} of ${survivors.length} are healthy and quorum is ${quorumSize(survivors.length)}.`,
        steps: down ? [`Repair etcd on ${down} first.`] : [],
        fixedIn: 'v0.3.15',
      };
    case 'rightly-refused':
      return {
        title: `${down ? `etcd on ${down} is down` : 'Too few etcd members'}: remediation of ${machine} is rightly refused`,
        summary: down
          ? `The refusal is correct: ${down} ${are} unhealthy, so removing ${machine} would leave ${left} of ${plural(survivors.length, 'member')} healthy, where quorum is ${quorumSize(survivors.length)}.`
          : `The refusal is correct: etcd has only ${plural(voters.length, 'member')} and needs ${quorumSize(voters.length)}, and ${machine} is one of them.`,
        steps: [
          down
            ? `Repair etcd on ${down}. Remediation then goes on by itself.`
            : 'Bring the control plane to three healthy members.',
        ],
        alternative: down
          ? `etcd on ${down} may be running, and only out of the controller's reach.`
          : undefined,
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

function quorumLost({ cluster, machine, voters, quorumLoss, trouble }: Assessment): Wording {
  const isShown = quorumLoss === 'shown';
  const down = voters.filter(isDown).length;
  const signs = [
    ...(isShown
      ? [trouble.some(({ kind }) => kind === 'leaderless') ? 'has no leader' : 'fails requests']
      : []),
    ...(down > 0 && voters.length - down < quorumSize(voters.length)
      ? [
          `has ${down} of ${plural(voters.length, 'member')} reported unhealthy, where quorum is ${quorumSize(voters.length)}`,
        ]
      : []),
  ];
  return {
    title: `etcd of ${cluster.name} has ${isShown ? '' : 'probably '}lost quorum, so ${machine} cannot be remediated`,
    summary: `etcd ${signs.join(' and ')}; no member can be removed or added until a majority is back.`,
    steps: [
      ...(isShown ? [] : [`Confirm it with ${MEMBER_LIST}.`]),
      'Bring the stopped members back with their data. If they are gone for good, restore etcd from a snapshot.',
    ],
    alternative: isShown
      ? undefined
      : "The members are running, and only out of the controller's reach.",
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
  return `Check the live member list first (${MEMBER_LIST}). If it still shows ${joinWords(survivors.map(({ name }) => name))} healthy, it is safe to delete Machine ${machine} by hand.`;
}

export function listUnknowns(assessment: Assessment): string[] {
  const { machine, member, members, survivors, voters, state, diagnosis, listedNow } = assessment;
  const unknowns: string[] = [];
  const names = (list: typeof survivors): string => joinWords(list.map(({ name }) => name));
  const machinesFile = 'A dump of the Machines (kubectl get machines -o yaml) would tell.';
  if (!assessment.cluster.passes.some((pass) => pass.members)) {
    unknowns.push(
      "etcd's own member list. The control plane controller's log prints it at each refusal.",
    );
  }
  if (!state && !member) unknowns.push(`Which member is ${machine}'s, if any. ${machinesFile}`);
  if (members && member && !listedNow && diagnosis === null) {
    unknowns.push(`Whether ${member} was removed or never joined. etcd's own log would tell.`);
  }
  const doubts = listDoubts(assessment);
  if (doubts.length > 0) {
    unknowns.push(`The members as they are now: ${joinWords(doubts)}. ${MEMBER_LIST} would tell.`);
  }
  const unreported = survivors.filter(({ health }) => !health);
  if (unreported.length > 0) unknowns.push(`The health of ${names(unreported)}. ${machinesFile}`);
  const stale = survivors.filter(({ health }) => health?.stale);
  const reported = stale[0]?.health?.time;
  if (reported)
    unknowns.push(`The health of ${names(stale)} since ${formatClock(reported)}. ${machinesFile}`);
  const up = voters.filter((voter) => !isDown(voter)).length;
  const { quorumLoss, trouble } = assessment;
  if (trouble.length > 0 && !quorumLoss) {
    unknowns.push(
      "Whether etcd still has quorum: it reported trouble after the last member list. Every member's log would tell.",
    );
  } else if (quorumLoss !== 'shown' && voters.length > 0 && up < quorumSize(voters.length)) {
    unknowns.push(
      "Whether quorum is lost already, or the members are only out of reach. etcd's own log would tell.",
    );
  }
  return unknowns;
}
