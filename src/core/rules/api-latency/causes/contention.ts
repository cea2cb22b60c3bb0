import { isBulk, rejections, rowName, TRACED_SEC } from '../../../cluster/api-calls';
import { usageDocuments } from '../../../cluster/measurements';
import { cite } from '../../../model/cite';
import type { Evidence } from '../../../model/findings';
import { Stretches } from '../../../model/stretches';
import { formatBytes, formatSeconds, joinWords } from '../../../model/text';
import type { Store } from '../../../store/store';
import type { SlowRow } from '../slow-row';
import type { ControlPlane } from './control-plane';
import { ruledOut, supported, unknown, type Judgement } from './judgement';

const MANY_RESOURCES = 3;
const MIN_HEALTHY_ROWS = 3;
const NEXT_STEP =
  'Compare the control plane’s CPU and memory with its limits, and see which clients fill its priority levels.';

export async function judgeContention(
  store: Store,
  slowRow: SlowRow,
  plane: ControlPlane,
  etcd: Judgement,
): Promise<Judgement> {
  const { row, others, slow } = slowRow;
  const usage = peakUsage(store);
  const queued = slow.filter(({ parts }) => (parts['apf-queue-wait'] ?? 0) > TRACED_SEC);
  if (queued[0] && queued.length >= slow.length / 2) {
    const wait = formatSeconds(queued[0].parts['apf-queue-wait']!);
    const reason = `The slow calls also queued for a seat, one for ${wait}: their priority level was full.`;
    return supported(reason, NEXT_STEP, [cite(queued[0].record, `Queued for ${wait}`), ...usage]);
  }
  const running = new Stretches(slow);
  const restart = plane.flags('etcd-servers').find(({ record }) => running.has(record.time));
  const { examples, clients } = await rejections({ store });
  const rejected = examples.find(({ time }) => running.has(time));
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
    slow.some(({ caller }) => caller === name),
  );
  const onlyMeanwhile = examples.every(({ time }) => running.has(time));
  if (rejected && onlyOwnCallers && onlyMeanwhile && unrelated.length === 0) {
    const reason =
      'Flow control rejected only the callers of the slow calls, and only while those ran';
    return unknown(
      `${reason}: the slow calls may have filled the priority level themselves.`,
      'ResourceUsageSummary would show whether the control plane also ran short.',
      [cite(store.row(rejected.id), reason)],
    );
  }
  if (rejected) {
    const reason = 'Flow control rejected calls while these ran';
    return supported(`${reason}, so a priority level was full.`, NEXT_STEP, [
      cite(store.row(rejected.id), reason),
      ...usage,
    ]);
  }
  const table = (label: string): Evidence[] => (others?.at ? [{ ...others.at, label }] : []);
  if (many) {
    const names = joinWords(unrelated.slice(0, 3).map(rowName));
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
function peakUsage(store: Store): Evidence[] {
  const peak = store.documents(usageDocuments).sort((a, b) => b.data.cores - a.data.cores)[0];
  if (!peak) return [];
  const { container, cores, memoryBytes } = peak.data;
  const label = `${container} peaked at ${Number(cores.toPrecision(3))} cores and ${formatBytes(memoryBytes)}`;
  return [{ file: peak.file, line: peak.line, label }];
}
