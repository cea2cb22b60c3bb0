import { FIRST_BACK_OFF_SEC, restartTime, timeBefore } from '../../cluster/containers';
import { controlPlanePart, haveNoStandIn } from '../../cluster/control-plane';
import { plannedChanges } from '../../cluster/planned-changes';
import { workloadName } from '../../cluster/identity/generated-names';
import { cite } from '../../model/cite';
import { groupBy, uniqueBy } from '../../model/collections';
import type { Fault, Trigger } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { quote, term } from '../../model/query-text';
import type { TimeRange } from '../../model/records';
import { messageTemplate } from '../../model/template';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Rule, RuleContext } from '../rule';
import { outageEffects } from '../shared/control-plane';
import { triggeredByDefaultLimit, triggeredByEdit } from '../shared/trouble-fault';
import { drawLoop } from './drawing';
import { findLoops, type Loop } from './loops';
import { wordLoop } from './wording';

/** A pod may crash while what it needs is still coming up. */
const START_UP_MS = 300_000;
const FIRST_RUN_MS = 30_000;

export const crashLoopRule: Rule = {
  name: 'crash-loop',
  async run(context) {
    const faults: Fault[] = [];
    for (const replicas of groupBy(await findLoops(context), replicaKey).values()) {
      faults.push(await describeLoop(replicas, context));
    }
    return faults;
  },
};

/** Replicas that are still failing for one reason are one fault. */
function replicaKey(loop: Loop): string | Loop {
  const { pod, name, ending } = loop;
  if (ending !== 'lasted' || /-\d+$/.test(pod.name)) return loop;
  const { cause, said } = loop.telling ?? {};
  const words = cause === 'exited' ? messageTemplate(said?.message ?? '') : '';
  return [pod.namespace, workloadName(pod), name, cause, words].join(' ');
}

async function describeLoop(replicas: Loop[], context: RuleContext): Promise<Fault> {
  const began = ({ exits }: Loop): number => exits.find(({ time }) => time)?.time ?? Infinity;
  const loop = replicas.reduce((first, each) => (began(each) < began(first) ? each : first));
  const { pod, name, exits, ending, endedAt, created } = loop;
  const range = findRange(loop);
  const neverRan = created !== null && range !== null && range.from - created < FIRST_RUN_MS;
  const wasStartingUp = !!created && !!endedAt && endedAt - created < START_UP_MS;
  const wasPlanned = ending !== 'lasted' && !!range && (await plannedChanges(context))(range.to);
  return {
    ...wordLoop(loop, replicas.length),
    ...drawLoop(loop),
    ...(await findEffects(replicas, range, context)),
    // Tests make up namespaces.
    identity: [messageTemplate(workloadName(pod)), name ?? '', loop.telling?.cause ?? ''],
    facts: listFacts(loop),
    testFacts: ['failingTest', 'culpritTest', 'waitSec', 'shortfallSec', 'suggestedWaitSec'],
    testLanes: true,
    evidence: listEvidence(loop),
    subjects: [...new Set([loop, ...replicas].map((each) => each.pod))],
    range,
    ending,
    weight: wasPlanned || (ending === 'recovered' && wasStartingUp) ? 'routine' : 'serious',
    // One finding tells of all the leases that were lost then.
    commonplace: wasPlanned && exits.every(({ loss, signs }) => loss ?? !signs?.length),
    dependsOn: exits.flatMap(({ loss }) => loss?.lease ?? []),
    complaint: exits.flatMap(({ cause, said }) =>
      said && cause !== 'probe' ? { text: said.message, time: said.time } : [],
    ),
    triggers: [
      ...(loop.telling?.cause === 'oom' ? await triggeredByDefaultLimit(pod, context.cluster) : []),
      ...(neverRan ? await triggeredByEdit(pod, context) : []),
      ...findTrigger(loop),
    ],
    pauses: findPause(loop),
    queries: [
      { label: 'The pod’s own logs and Events', query: term('pod', pod.name) },
      { label: 'Every line that names the pod', query: quote(pod.name) },
    ],
  };
}

async function findEffects(
  replicas: Loop[],
  range: TimeRange | null,
  { cluster }: RuleContext,
): Promise<Partial<Fault>> {
  const { pod, name, exits } = replicas[0]!;
  const part = controlPlanePart(pod);
  const pods = replicas.map((loop) => loop.pod);
  if (!part || (name ?? part) !== part || !(await haveNoStandIn(pods, cluster))) return {};
  // One that loses its lease works between its exits.
  const idle = exits.some(({ loss }) => loss) ? null : range;
  return outageEffects(part, idle, cluster);
}

function findRange(loop: Loop): TimeRange | null {
  const { exits, lastBackOff, endedAt, ending, status, created } = loop;
  const restart = exits.length > 0 ? restartTime(exits.at(-1)!) : null;
  const signs = [...exits.map(({ time }) => time), lastBackOff?.time, endedAt, status?.time];
  const times = signs.filter((time) => typeof time === 'number');
  if (times.length === 0) return null;
  const first = times.reduce((a, b) => Math.min(a, b));
  const last = times.reduce((a, b) => Math.max(a, b));
  const unseen = exits[0] ? timeBefore(exits[0]) : 0;
  const from = Math.min(first, Math.max(first - unseen, created ?? -Infinity));
  const to = endedAt ?? Math.max(last, ending === 'lasted' ? 0 : (restart ?? 0));
  return { from, to: Math.max(from, to) };
}

/** The first exit of the last unbroken series: a shorter back-off shows that the kubelet began anew. */
function findTrigger({ exits, pod }: Loop): Trigger[] {
  const start = exits.findLastIndex(
    ({ backOffSec }, i) => backOffSec !== null && backOffSec < (exits[i - 1]?.backOffSec ?? 0),
  );
  const [first, second] = exits.slice(Math.max(0, start));
  const time = first?.time ?? second?.time;
  if (!time || (first?.backOffSec ?? Infinity) > FIRST_BACK_OFF_SEC) return [];
  return [{ did: `was running when ${workloadName(pod)} began to crash`, time }];
}

/** A longer wait helps only if the container would have stayed up after its last back-off. */
function findPause({ exits, ending }: Loop): TimeRange[] {
  const last = exits.at(-1);
  const to = last?.backOffSec ? restartTime(last) : null;
  if (!last?.time || to === null) return [];
  // To lose a lease it had to be working, so what stopped it came and may well have gone.
  const wasPassing = last.loss && last.cause !== 'certificate';
  return ending === 'recovered' || wasPassing ? [{ from: last.time, to }] : [];
}

function listFacts(loop: Loop): Fault['facts'] {
  const { pod, exits, ending } = loop;
  const backOffs = exits.filter(({ backOffSec }) => backOffSec);
  const [first, last] = [exits[0], exits.at(-1)];
  const estimates = {
    backoffSec: backOffs.at(-1)?.backOffComputed,
    firstExit: first?.time && first.estimated,
    lastExit: last?.time && last.estimated,
  };
  const cause = loop.telling?.cause ?? null;
  return {
    ...{ namespace: pod.namespace, pod: pod.name, container: loop.name, node: pod.node ?? null },
    restarts: loop.restarts,
    backoffSec: backOffs.at(-1)?.backOffSec ?? null,
    printedBackoffsSec: backOffs.flatMap((exit) => (exit.backOffComputed ? [] : exit.backOffSec)),
    cause,
    firstCause: loop.firstTelling?.cause ?? cause,
    exitCode: exits.findLast(({ code }) => code !== undefined)?.code ?? null,
    firstExit: toIso(first?.time),
    lastExit: toIso(last?.time),
    earliestRestart: toIso(last && restartTime(last)),
    outcome: ending === 'lasted' ? 'looping' : ending === 'recovered' ? ending : 'unknown',
    estimated: Object.entries(estimates).flatMap(([fact, isEstimate]) => (isEstimate ? fact : [])),
  };
}

function listEvidence(loop: Loop): Evidence[] {
  const { exits, status, restarts, lastBackOff } = loop;
  // A status that later exits outdate would seem to contradict the count.
  const count = status?.restarts === restarts ? `, after ${plural(restarts!, 'restart')}` : '';
  const evidence = [
    ...(loop.telling?.signs ?? []),
    status && cite(status, `Status: ${status.reason}${count}`),
    exits.at(-1)?.evidence,
    loop.firstTelling?.signs?.[0],
    exits[0]?.evidence,
    lastBackOff && cite(lastBackOff, 'The last sign of the back-off'),
  ].filter((line) => line !== undefined);
  // One status or Event tells of several moments.
  return uniqueBy(evidence, ({ file, line }) => `${file}:${line}`);
}
