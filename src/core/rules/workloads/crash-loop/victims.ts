import type { Evidence, FindingDraft } from '../../../model/findings';
import type { Instant } from '../../../model/records';
import type { TestResult } from '../../../model/tests';
import { cite, type RuleContext } from '../../unported';
import { workloadOf } from '../pod-names';
import { isWithin, SECOND, TEXT_SOURCES } from '../records';
import { hasTimes, isParentOf, testsRunningAt, type TimedTest } from '../test-times';
import { earliestRestart, type Exit, isApiCause, type Loop, RESTART_LAG } from './loop';
import { timedOut } from './waits';

/** A failed test, and why the loop is held responsible for it. */
export interface Victim {
  test: TestResult;
  confidence: FindingDraft['confidence'];
  /** The exit whose back-off was running when the test gave up. */
  holdingExit: Exit | undefined;
  evidence?: Evidence;
}

export const WAITING_PHRASES = [' pod to start', ' pods to start', ' pods to be', ' pod to be'];

/** Failures beyond this many have a wider cause than one pod. */
const MAX_FAILURES = 500;
const NAME = /[a-z0-9](?:[a-z0-9-]*[a-z0-9])?/g;
const KIND = String.raw`\b(?:deployment|daemonset|statefulset|replicaset|pod|job|pvc|persistentvolumeclaim)s?(?:\.\w+)?`;
const NAMESPACE = '[a-z0-9-]{1,63}/';
/** After a bare space, only a namespace or a generated suffix tells a name from a word. */
const NAMED_RESOURCE = new RegExp(
  String.raw`${KIND}(?:(?:/| \\?["'])(?:${NAMESPACE})?| ${NAMESPACE}| (?=[a-z0-9-]{1,253}-[b-df-hj-np-tv-z2-9]{5}\b))([a-z0-9][a-z0-9-]*)`,
  'gi',
);
const SOURCE_PATH = /\.(?:go|py|sh)\b/;
const LEVELS = ['high', 'medium', 'low'];

/** For each loop, the tests that it failed, surest first. */
export async function findVictims(
  loops: Loop[],
  context: RuleContext,
): Promise<Map<Loop, Victim[]>> {
  const victims = new Map(loops.map((loop): [Loop, Victim[]] => [loop, []]));
  const failed = context.tests
    .filter(({ status }) => status === 'failed' || status === 'flaky')
    .slice(0, MAX_FAILURES);
  for (const test of failed) {
    if (failed.some((other) => isParentOf(test, other))) continue;
    const named = namedIn(test, loops);
    const blamed = named.length > 0 ? named : await byCircumstance(test, loops, failed, context);
    for (const [loop, victim] of blamed) victims.get(loop)!.push(victim);
  }
  const rank = ({ confidence, test }: Victim): number =>
    LEVELS.indexOf(confidence.level) + (test.kind === 'step' ? LEVELS.length : 0);
  for (const list of victims.values()) list.sort((a, b) => rank(a) - rank(b));
  return victims;
}

function holdingAt({ exits }: Loop, time: Instant | null): Exit | undefined {
  if (time === null) return undefined;
  const exit = exits.findLast((each) => each.time !== null && each.time <= time);
  const restart = exit?.delaySec ? earliestRestart(exit) : null;
  return restart !== null && restart + RESTART_LAG >= time ? exit : undefined;
}

/** False only where the run shows the loop to lie wholly before or after the test. */
function mayOverlap(loop: Loop, { start, end }: TestResult): boolean {
  const [first, last] = [loop.exits[0], loop.exits.at(-1)];
  const beginningIsKnown = first?.delaySec === 0;
  const began = first?.time ?? loop.exits[1]?.time ?? -Infinity;
  if (beginningIsKnown && end !== null && began > end) return false;
  if (loop.outcome === 'looping' || start === null) return true;
  const lastRestart = Math.max((last && earliestRestart(last)) ?? 0, loop.lastSeen ?? 0);
  return (loop.recoveredAt ?? (lastRestart ? lastRestart + RESTART_LAG : Infinity)) >= start;
}

/** A repository is often named after its workload, so the paths of a traceback do not count. */
function namesIn(text: string): Set<string> {
  const words = text.split(/\s/).filter((word) => !SOURCE_PATH.test(word));
  return new Set(words.join(' ').match(NAME));
}

function resourcesIn(text: string): string[] {
  return Array.from(text.matchAll(NAMED_RESOURCE), ([, name]) => name!);
}

function namedIn(test: TestResult, loops: Loop[]): [Loop, Victim][] {
  // A step's failure text is the end of its output, which may list any pod.
  const text = test.kind === 'step' ? errorLinesOf(test) : (test.failure ?? '');
  const words = namesIn(text);
  const resources = resourcesIn(text);
  const aboutHealth =
    timedOut(test) || /crash|restart|back-?off|ready|running|available|refused|exit/i.test(text);
  return loops.flatMap((loop): [Loop, Victim][] => {
    // A static pod keeps its node: many failures mention `kube-apiserver` in passing.
    const workload = workloadOf({ pod: loop.pod });
    // A plain word such as `web` may be no name at all.
    const isNamed = [loop.pod, workload].some(
      (name) => resources.includes(name) || (name.includes('-') && words.has(name)),
    );
    if (!isNamed || !aboutHealth || !mayOverlap(loop, test)) return [];
    const holdingExit = holdingAt(loop, test.end);
    const exitedInTest = hasTimes(test) && exitsDuring(loop, test).length > 0;
    if (!hasTimes(test) && loop.outcome === 'recovered' && !words.has(loop.pod)) return [];
    const confidence: Victim['confidence'] =
      holdingExit || exitedInTest
        ? {
            level: 'high',
            reason: `The failure names ${workload}, which was down while the test ran.`,
          }
        : {
            level: 'medium',
            reason: `The failure names ${workload}, but the run does not show it down at that time.`,
          };
    return [[loop, { test, confidence, holdingExit }]];
  });
}

function errorLinesOf({ failure }: TestResult): string {
  const lines = (failure ?? '').split('\n');
  return lines
    .filter((line) => /error:|fail|timed? ?out|not ready|waiting for/i.test(line))
    .join('\n');
}

function exitsDuring({ exits }: Loop, { start, end }: TimedTest): Exit[] {
  return exits.filter(({ time }) => time !== null && isWithin(time, start, end));
}

/** The failure names no looping pod, so being down at the time needs something more. */
async function byCircumstance(
  test: TestResult,
  loops: Loop[],
  failed: TestResult[],
  { tests, store }: RuleContext,
): Promise<[Loop, Victim][]> {
  if (!hasTimes(test) || !timedOut(test)) return [];
  const down = loops.filter((loop) => holdingAt(loop, test.end));
  const isWrapper = test.kind === 'step' && failed.some(({ kind }) => kind === 'test');
  if (down.length === 0 || isWrapper) return [];
  const { start, end } = test;
  const others = testsRunningAt(tests, (start + end) / 2).filter(({ id }) => id !== test.id);
  const ranAlone = others.length === 0;
  const waitsForAnother = resourcesIn(test.failure ?? '').length > 0;
  const waiting = await store.find({
    source: TEXT_SOURCES,
    phrases: WAITING_PHRASES,
    from: start,
    to: end,
    limit: 200,
  });
  const words = namesIn(test.failure ?? '');
  const firstStart = tests.reduce((first, t) => Math.min(first, t.start ?? first), start);

  return down.flatMap((loop): [Loop, Victim][] => {
    const namespace = loop.namespace ?? '';
    const line = ranAlone
      ? waiting.findLast(({ message }) => message.includes(` ${namespace} pod`))
      : undefined;
    const namesNamespace = namespace !== 'default' && words.has(namespace);
    const knockedOut = ranAlone && exitsDuring(loop, test).some(({ reason }) => isApiCause(reason));
    const isOnlySuspect = ranAlone && down.length === 1;
    const began = loop.exits.find(({ time }) => time !== null)?.time ?? -Infinity;
    const grounds = [
      (line || namesNamespace) && `it was waiting on ${namespace}`,
      knockedOut && 'the pod lost the API while it ran',
    ].filter((ground) => typeof ground === 'string');
    const isNew = isOnlySuspect && began >= firstStart - SECOND && loop.exits[0]?.delaySec === 0;
    if (waitsForAnother || (grounds.length === 0 && !isNew)) return [];
    const level =
      grounds.length === 0 ? 'low' : isOnlySuspect && grounds.length > 1 ? 'high' : 'medium';
    const reason =
      grounds.length === 0
        ? 'The test timed out while this pod alone was backing off, but nothing shows that it needed the pod.'
        : `The failure names no pod, but the test timed out during the back-off, ${grounds.join(', and ')}.`;
    const evidence = line && cite(line, 'Meanwhile, a pod of its namespace is awaited');
    return [
      [loop, { test, confidence: { level, reason }, holdingExit: holdingAt(loop, end), evidence }],
    ];
  });
}
