import type { ClusterObject } from '../../cluster';
import { describeCondition, describeState, looksUnwell } from '../../cluster/columns';
import type { FindingLanes, ObjectLanes } from '../../model/browsing';
import type { Span } from '../../model/charts';
import { pointAt } from '../../model/cite';
import { groupBy, pickEvenly } from '../../model/collections';
import { chainOfCauses } from '../../model/findings';
import { readConditions } from '../../model/health';
import { type ContainerExit, type ObjectTrace, type Revision } from '../../model/objects';
import type { Instant, TimeRange } from '../../model/records';
import { plural, shorten } from '../../model/text';
import { parseInstant } from '../../model/time';
import { displayName } from '../../report/answer';
import { findingSpan, testSpan } from '../timeline';
import { type AnalysedRun, toAddress } from './context';
import { traceObject } from './detail';
import { objectsInFinding } from './links';

const MOST_MARKS = 500;
const LABEL_LENGTH = 160;
/** What takes less is one mark, or too brief a state to draw. */
const MOMENT_MS = 1000;
/** They only repeat `Ready`. */
const ECHOES = ['ContainersReady', 'Initialized'];

export async function drawFinding(
  { findingId, limit }: { findingId: string; limit: number },
  run: AnalysedRun,
): Promise<FindingLanes | null> {
  const finding = run.findings.find(({ id }) => id === findingId);
  if (!finding) return null;
  const chain = chainOfCauses([finding], run.findings);
  const tested = new Set(chain.flatMap(({ involves }) => involves).concat(finding.explains));
  const tests = run.tests
    .filter(({ id }) => tested.has(id))
    .flatMap((test) => testSpan({ ...test, name: displayName(test) }));
  const findings = chain.toReversed().flatMap(findingSpan);
  const subjects = chain.flatMap((each) => each.subjects);
  const named = new Set<ClusterObject>();
  for (const each of chain) for (const one of await objectsInFinding(each, run)) named.add(one);
  const objects: FindingLanes['objects'] = [];
  for (const object of [...named].slice(0, limit)) {
    objects.push({
      ...(await drawObject(object, await traceObject(object, run), run)),
      isSubject: subjects.some(({ kind, name }) => kind === object.kind && name === object.name),
    });
  }
  const times = [...tests, ...findings].flatMap(({ from, to }) => [from, to ?? from]);
  times.sort((a, b) => a - b);
  const range = times.length > 0 ? { from: times[0]!, to: times.at(-1)! } : null;
  return { findings, tests, objects, leftOut: named.size - objects.length, range };
}

export async function drawObject(
  object: ClusterObject,
  { revisions, conditions, events, exits }: ObjectTrace,
  { store }: AnalysedRun,
): Promise<ObjectLanes> {
  const { created, deleted } = await object.life();
  const times = [created, ...[revisions, conditions, events].flat().map(({ time }) => time)]
    .filter((time) => time !== null)
    .sort((a, b) => a - b);
  const from = times[0] ?? store.range?.from;
  const to = deleted ?? Math.max(store.range?.to ?? 0, times.at(-1) ?? 0);
  const lanes = {
    phases: from === undefined ? [] : await phaseSpans(object, { from, to }),
    conditions: [...groupBy(conditions, ({ type }) => type).values()].flatMap((changes) =>
      changes.flatMap((change, at) => {
        const { type, status, reason } = change;
        const label = describeCondition({ type, status, reason: reason ?? undefined });
        const next = changes[at + 1];
        const until = next ? next.time : to;
        return change.bad && !ECHOES.includes(type)
          ? spanAt(change, { label, to: until, tone: 'warning' })
          : [];
      }),
    ),
    changes: changeSpans(revisions),
    events: [
      ...events
        .filter(({ warning }) => warning)
        .flatMap((event) =>
          spanAt(event, {
            ...{ label: `${event.reason}: ${event.message}`, tone: 'warning' },
            ...{ to: event.count > 1 ? event.last : null, estimated: event.estimated },
          }),
        ),
      ...exits.flatMap((exit) =>
        spanAt(exit, { label: exitLabel(exit), to: null, tone: exit.code ? 'bad' : 'neutral' }),
      ),
    ],
  };
  const fewer = (spans: Span[]): Span[] => [...pickEvenly(spans, MOST_MARKS)];
  return {
    address: await toAddress(object),
    ...{ phases: fewer(lanes.phases), conditions: fewer(lanes.conditions) },
    ...{ changes: fewer(lanes.changes), events: fewer(lanes.events) },
  };
}

function spanAt(
  seen: { time: Instant | null; file: string; line: number },
  span: Omit<Span, 'from' | 'at'>,
): Span[] {
  if (seen.time === null) return [];
  return [
    { ...span, label: shorten(span.label, LABEL_LENGTH), from: seen.time, at: pointAt(seen) },
  ];
}

/** A mark has room for few words, so the code comes first. */
function exitLabel({ code, reason, container }: ContainerExit): string {
  return ['Exit', code, reason && `(${reason})`, container && `of ${container}`]
    .filter((word) => word !== null)
    .join(' ');
}

/** A request and the controllers' answers to it are one mark, which opens the first. */
function changeSpans(revisions: Revision[]): Span[] {
  const bursts: Revision[][] = [];
  for (const revision of revisions.filter(({ user, time }) => user !== null && time !== null)) {
    const last = bursts.at(-1);
    const isAnswer = revision.user!.startsWith('system:') && !revision.verb.startsWith('delete');
    if (last && isAnswer && revision.time! - last[0]!.time! < MOMENT_MS) last.push(revision);
    else bursts.push([revision]);
  }
  return bursts.flatMap(([first, ...rest]) => {
    const { verb, subresource, user } = first!;
    const by = user!.replace(/^system:serviceaccount:kube-system:/, '');
    const more = rest.length > 0 ? `, then ${plural(rest.length, 'more write')}` : '';
    const label = `${verb}${subresource ? ` ${subresource}` : ''} by ${by}${more}`;
    return spanAt(first!, { label, to: null, tone: 'neutral' });
  });
}

/** Each state holds until the next. Before the first body, only the object's existence is known. */
async function phaseSpans(object: ClusterObject, life: TimeRange): Promise<Span[]> {
  const spans: Span[] = [{ ...life, label: 'State not on record', tone: 'unknown' }];
  for (const snapshot of await object.snapshots()) {
    const { body, time } = snapshot;
    const last = spans.at(-1)!;
    const label = describeState(object.kind, body) ?? 'Exists';
    const isJudged = label !== 'Exists';
    const tone = !isJudged ? 'neutral' : looksUnwell(object.kind, snapshot) ? 'warning' : 'good';
    if (last.label === label && last.tone === tone) continue;
    // A dump has no time, but is as it was since a condition last changed.
    const stamps = readConditions(body).map(({ since }) => since ?? 0);
    const since = time ?? Math.max(...stamps, parseInstant(body.metadata.deletionTimestamp) ?? 0);
    // Nothing goes back to being pending, so it has been since it was made.
    const isFirstState = label === 'Pending' && last.tone === 'unknown';
    const from = isFirstState ? last.from : Math.min(Math.max(since, last.from), life.to);
    if (from === last.from) spans.pop();
    last.to = from;
    const estimated = time === null || snapshot.estimated;
    spans.push({ label, from, to: life.to, tone, estimated, at: pointAt(snapshot) });
  }
  return spans.filter((span) => span.to! - span.from >= MOMENT_MS || span === spans.at(-1));
}
