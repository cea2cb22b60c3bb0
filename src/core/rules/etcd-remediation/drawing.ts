import type { Span, StepChart, Tone } from '../../model/charts';
import { markAt, pointAt } from '../../model/cite';
import { pickEvenly } from '../../model/collections';
import type { Section } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import { joinWords } from '../../model/text';
import type { Assessment } from './assess';
import { isDown, isHealthy, newestMembers, quorumSize, type Member, type Update } from './members';

const MAX_MARKS = 60;

export function tabulateMembers(assessment: Assessment): Section[] {
  const { members, member, voters, survivors, machine } = assessment;
  if (!members) return [];
  const quorumRow = (when: string, list: Member[]): Section['rows'][number] => {
    const [healthy, needed] = [list.filter(isHealthy).length, quorumSize(list.length)];
    const possible = list.filter((one) => !isDown(one)).length >= needed;
    const [verdict, tone]: [string, Tone] =
      healthy >= needed
        ? ['enough', 'good']
        : possible
          ? ['unknown', 'unknown']
          : ['too few', 'bad'];
    return { cells: [when, ...[list.length, needed, healthy].map(String), verdict], tone };
  };
  return [
    {
      title: 'Quorum, recomputed',
      columns: ['When', 'Voting members', 'Quorum', 'Healthy', 'Verdict'],
      rows: [quorumRow('Now', voters), quorumRow(`Without ${machine}`, survivors)],
    },
    {
      title: 'Members',
      columns: ['Member', 'Machine', 'Health', 'Role'],
      rows: members.map((one) => ({
        cells: [
          one.name,
          one.machine ?? (one.name === member ? machine : 'unknown'),
          isHealthy(one) ? 'healthy' : isDown(one) ? 'unhealthy' : 'unknown',
          one.name === member ? 'to be remediated' : one.learner ? 'learner' : 'stays',
        ],
        tone: isHealthy(one) ? 'good' : isDown(one) ? 'bad' : 'unknown',
        at: pointAt(one.health),
      })),
    },
  ];
}

export function markMoments(assessment: Assessment, leaseLoss: FullRecord | undefined): Span[] {
  const { refusals, removal, trouble, deletion } = assessment;
  const refused =
    refusals.length > MAX_MARKS ? `Refused (${MAX_MARKS} of ${refusals.length} drawn)` : 'Refused';
  const mark = (record: FullRecord | undefined, label: string, tone: Tone): Span[] =>
    record?.time == null ? [] : [markAt(record, record.time, label, tone)];
  return [
    ...mark(removal?.record, 'Member removed', 'warning'),
    ...mark(leaseLoss, 'Lease lost', 'bad'),
    ...mark(trouble.find(({ kind }) => kind === 'leaderless')?.record, 'Leader lost', 'bad'),
    ...pickEvenly(refusals, MAX_MARKS).flatMap((pass) => mark(pass.refusal, refused, 'warning')),
    ...mark(deletion, 'Machine deleted', 'good'),
  ];
}

export function chartMembers(assessment: Assessment, marks: Span[]): StepChart | undefined {
  const { cluster } = assessment;
  const states = membershipChanges(assessment);
  if (states.length === 0) return undefined;
  const series = (
    label: string,
    tone: Tone,
    count: (names: string[]) => number,
  ): StepChart['series'][number] => ({
    label,
    tone,
    points: states.map(({ record: { file, line, time }, names }) => ({
      time: time!,
      value: count(names),
      label: label === 'Members' ? joinWords(names) : `${count(names)} needed`,
      at: { file, line },
    })),
  });
  return {
    kind: 'steps',
    title: `etcd members of ${cluster.name} against quorum`,
    series: [
      series('Members', 'neutral', (names) => names.length),
      series('Quorum', 'warning', (names) => quorumSize(names.length)),
      ...healthySeries(cluster),
    ],
    marks,
  };
}

/** Each change of membership: from etcd's own log until the controller first lists the members. */
function membershipChanges(assessment: Assessment): { record: Update['seen']; names: string[] }[] {
  const { cluster, member, lastListed, removal, updates, members } = assessment;
  const { passes, events } = cluster;
  const listed = passes.flatMap((pass) => pass.members ?? []);
  const firstListed = listed[0]?.record.time ?? Infinity;
  const ids = new Set<string>();
  const logged = events.flatMap(({ kind, peerId, record }) => {
    if (!peerId || (record.time ?? Infinity) >= firstListed) return [];
    if (kind === 'added') ids.add(peerId);
    else if (kind !== 'removed' || !ids.delete(peerId)) return [];
    return [{ record, names: [...ids] }];
  });
  const left = lastListed?.members?.names.filter((name) => name !== member);
  const removed = removal && left ? [{ record: removal.record, names: left }] : [];
  const update = updates.findLast(({ seen }) => seen.time)?.seen;
  const newest =
    update && members ? [{ record: update, names: members.map(({ name }) => name) }] : [];
  return [...logged, ...listed, ...removed, ...newest]
    .sort((a, b) => (a.record.time ?? 0) - (b.record.time ?? 0))
    .filter(({ record }) => record.time !== null)
    .filter(
      (state, i, all) => state.names.join() !== all[i - 1]?.names.join() || i === all.length - 1,
    );
}

/** Drawn where every member's health is known. */
function healthySeries(cluster: Assessment['cluster']): StepChart['series'] {
  const points = cluster.passes.slice(-MAX_MARKS).flatMap((pass) => {
    const members =
      pass.members && newestMembers({ ...cluster, passes: [pass], events: [] }).members;
    const { file, line, time } = pass.projection?.record ?? pass.first;
    const known = members?.every(({ health }) => health && (health.time ?? 0) <= (time ?? 0));
    if (!members || !known || time === null) return [];
    const value = members.filter(isHealthy).length;
    return [{ time, value, label: `${value} healthy`, at: { file, line } }];
  });
  const changes = points.filter((point, index) => point.value !== points[index - 1]?.value);
  return changes.length > 0 ? [{ label: 'Healthy', tone: 'good', points: changes }] : [];
}
