import { isHealthy, newestMembers, quorumSize, type Update } from '../../cluster/etcd';
import type { Span, StepChart, Tone } from '../../model/charts';
import { markAt, pointAt } from '../../model/cite';
import { pickEvenly } from '../../model/collections';
import type { Section } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import { joinWords } from '../../model/text';
import { type Rows, table } from '../shared/page';
import type { Assessment } from './assess';

const MAX_MARKS = 60;

export function tabulateMembers({ members, member, machine, now, without }: Assessment): Section[] {
  if (members.length === 0) return [];
  const quorums = Object.entries({ Now: now, [`Without ${machine}`]: without }).map(
    ([when, { size, needed, healthy, mayHold }]): Rows[number] => {
      const cells = [when, ...[size, needed, healthy].map(String)];
      if (healthy >= needed) return { cells: [...cells, 'enough'], tone: 'good' };
      return {
        cells: [...cells, mayHold ? 'unknown' : 'too few'],
        tone: mayHold ? 'unknown' : 'bad',
      };
    },
  );
  const rows = members.map(({ name, machine: own, learner, health }): Rows[number] => ({
    cells: [
      name,
      own ?? (name === member ? machine : 'unknown'),
      !health ? 'unknown' : health.healthy ? 'healthy' : 'unhealthy',
      name === member ? 'to be remediated' : learner ? 'learner' : 'stays',
    ],
    tone: !health ? 'unknown' : health.healthy ? 'good' : 'bad',
    at: pointAt(health),
  }));
  return [
    ...table(
      'Quorum, recomputed',
      ['When', 'Voting members', 'Quorum', 'Healthy', 'Verdict'],
      quorums,
    ),
    ...table('Members', ['Member', 'Machine', 'Health', 'Role'], rows),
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
  const members = states.map(({ record, names }) => {
    return {
      time: record.time!,
      value: names.length,
      label: joinWords(names),
      at: pointAt(record),
    };
  });
  const quorums = members.map((point) => {
    const value = quorumSize(point.value);
    return { ...point, value, label: `${value} needed` };
  });
  const series: StepChart['series'] = [
    { label: 'Members', tone: 'neutral', points: members },
    { label: 'Quorum', tone: 'warning', points: quorums },
    ...healthySeries(cluster),
  ];
  return { kind: 'steps', title: `etcd members of ${cluster.name} against quorum`, series, marks };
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
    update && members[0] ? [{ record: update, names: members.map(({ name }) => name) }] : [];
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
