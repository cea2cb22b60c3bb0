import { usageDocuments } from '../../../formats/measurements';
import type { Evidence } from '../../../model/findings';
import { formatBytes, formatSeconds, joinWords } from '../../../model/text';
import { cite, type RuleContext } from '../../unported';
import type { Case } from '../case';
import { isBulk, nameOf, TRACED_SEC } from '../rows';
import { rejectionsOf } from '../throttling/rejections';
import type { ControlPlane } from './control-plane';
import { ruledOut, supported, unknown, type Judgement } from './judgement';

const MANY_RESOURCES = 3;
const MIN_HEALTHY_ROWS = 3;
const NEXT_STEP =
  'Compare the control plane’s CPU and memory with its limits, and see which clients fill its priority levels.';

export async function judgeContention(
  context: RuleContext,
  subject: Case,
  plane: ControlPlane,
  etcd: Judgement,
): Promise<Judgement> {
  const { row, others, detailed, slow } = subject;
  const usage = peakUsage(context);
  const queued = detailed.filter(({ parts }) => (parts['apf-queue-wait'] ?? 0) > TRACED_SEC);
  if (queued[0] && queued.length >= detailed.length / 2) {
    const wait = formatSeconds(queued[0].parts['apf-queue-wait']!);
    const reason = `The slow calls also queued for a seat, one for ${wait}: their priority level was full.`;
    return supported(reason, NEXT_STEP, [cite(queued[0].record, `Queued for ${wait}`), ...usage]);
  }
  const during = (time: number | null): boolean =>
    time !== null && slow.some(({ from, to }) => from <= time && time <= to);
  const restart = plane.flags('etcd-servers').find(({ record }) => during(record.time));
  const { examples, clients } = await context.shared(rejectionsOf);
  const rejected = examples.find(({ time }) => during(time));
  const unrelated = (others?.over ?? []).filter(
    (other) => other.resource !== row.resource && !isBulk(other),
  );
  // A health check has no resource, and is slow whenever anything that it checks is.
  const resources = new Set([row, ...unrelated].map(({ resource }) => resource).filter(Boolean));
  const many = resources.size >= MANY_RESOURCES;
  if (etcd.verdict === 'supported' && (many || rejected)) {
    return unknown(
      'Other calls suffered too, but the stalls of etcd account for that.',
      'ResourceUsageSummary, with the size of the control-plane machine, would show whether it also ran short.',
      usage,
    );
  }
  const onlyOwnCallers = [...clients.keys()].every((name) =>
    detailed.some(({ caller }) => caller === name),
  );
  const onlyMeanwhile = examples.every(({ time }) => during(time));
  if (rejected && onlyOwnCallers && onlyMeanwhile && unrelated.length === 0) {
    const reason =
      'Flow control rejected only the callers of the slow calls, and only while those ran';
    return unknown(
      `${reason}: the slow calls may have filled the priority level themselves.`,
      'ResourceUsageSummary would show whether the control plane also ran short.',
      [cite(context.store.row(rejected.id), reason)],
    );
  }
  if (rejected) {
    const reason = 'Flow control rejected calls while these ran';
    return supported(`${reason}, so a priority level was full.`, NEXT_STEP, [
      cite(context.store.row(rejected.id), reason),
      ...usage,
    ]);
  }
  const table = (label: string): Evidence[] => (others?.at ? [{ ...others.at, label }] : []);
  if (many) {
    const names = joinWords(unrelated.slice(0, 3).map(nameOf));
    const reason = `Unrelated calls were over their thresholds too (${names})`;
    return supported(
      `${reason}, which points to something shared; a slow etcd looks the same.`,
      NEXT_STEP,
      [...table(reason), ...usage],
    );
  }
  if (restart) {
    return unknown(
      'An API server started while these calls ran.',
      'The node’s journal would show whether it was killed for memory.',
      [cite(restart.record, 'An API server started')],
    );
  }
  if (
    others &&
    others.rows.length - others.over.length >= MIN_HEALTHY_ROWS &&
    unrelated.length === 0
  ) {
    const healthy = `${others.rows.length - others.over.length} other kinds of API call`;
    return ruledOut(
      `${healthy} stayed within their thresholds.`,
      table(`${healthy} stayed within their thresholds`),
    );
  }
  return unknown(
    others
      ? 'Too few other kinds of API call were slow, or healthy, to tell.'
      : 'The run does not show how other calls did.',
    others
      ? 'ResourceUsageSummary, with the size of the control-plane machine, would show whether it ran short.'
      : 'The measurement’s summary, APIResponsivenessPrometheus_*.json, would show whether other calls were slow.',
    usage,
  );
}

/** The summary gives no limits, so this is shown and not judged. */
function peakUsage({ store }: RuleContext): Evidence[] {
  const peak = store.documents(usageDocuments).sort((a, b) => b.data.cores - a.data.cores)[0];
  if (!peak) return [];
  const { container, cores, memoryBytes } = peak.data;
  const label = `${container} peaked at ${Number(cores.toPrecision(3))} cores and ${formatBytes(memoryBytes)}`;
  return [{ file: peak.file, line: peak.line, label }];
}
