import { isBulk, rejections, TRACED_SEC } from '../../../cluster/api-calls';
import { peakUsage } from '../../../cluster/measurements';
import type { Labelled } from '../../../model/cite';
import { formatBytes, formatSeconds, joinWords } from '../../../model/text';
import { rowName } from '../../shared/measurements';
import { type Judgement, type RowInCluster, ruledOut, supported, unknown } from './judgement';

const MANY_RESOURCES = 3;
const MIN_HEALTHY_ROWS = 3;
const NEXT_STEP =
  'Compare the control plane’s CPU and memory with its limits, and see which clients fill its priority levels.';
const SETTLE =
  'ResourceUsageSummary, with the size of the control-plane machine, would show whether it ran short.';

export async function judgeContention(
  { store, row, others, slow, running, starts }: RowInCluster,
  didStall: boolean,
): Promise<Judgement> {
  // The summary gives no limits, so this is shown and not judged.
  const peak = peakUsage(store);
  const used =
    peak && `${Number(peak.cores.toPrecision(3))} cores and ${formatBytes(peak.memoryBytes)}`;
  const usage: Labelled = [peak, `${peak?.container} peaked at ${used}`];
  const queued = slow.filter(({ parts }) => (parts['apf-queue-wait'] ?? 0) > TRACED_SEC);
  if (queued[0] && queued.length >= slow.length / 2) {
    const wait = formatSeconds(queued[0].parts['apf-queue-wait']!);
    const reason = `The slow calls also queued for a seat, one for ${wait}: their priority level was full.`;
    return supported(reason, NEXT_STEP, [queued[0].record, `Queued for ${wait}`], usage);
  }
  const { examples, clients } = await rejections({ store });
  const rejected = examples.find(({ time }) => running.has(time));
  const unrelated =
    others?.over.filter((one) => one.resource !== row.resource && !isBulk(one)) ?? [];
  // A health check has no resource, and is slow whenever anything that it checks is.
  const resources = new Set([row, ...unrelated].map(({ resource }) => resource).filter(Boolean));
  const many = resources.size >= MANY_RESOURCES;
  if (didStall && (many || rejected)) {
    return unknown(
      'Other calls suffered too, but the stalls of etcd account for that.',
      SETTLE,
      usage,
    );
  }
  if (rejected) {
    const sign: Labelled = [store.row(rejected.id), 'Flow control rejected calls while these ran'];
    const isOwnDoing =
      unrelated.length === 0 &&
      [...clients.keys()].every((name) => slow.some(({ caller }) => caller === name)) &&
      examples.every(({ time }) => running.has(time));
    if (!isOwnDoing)
      return supported(`${sign[1]}, so a priority level was full.`, NEXT_STEP, sign, usage);
    const reason =
      'Flow control rejected only the callers of the slow calls, and only while those ran: the slow calls may have filled the priority level themselves.';
    return unknown(reason, SETTLE, sign);
  }
  if (many) {
    const sign = `Unrelated calls were over their thresholds too (${joinWords(unrelated.slice(0, 3).map(rowName))})`;
    const reason = `${sign}, which points to something shared; a slow etcd looks the same.`;
    return supported(reason, NEXT_STEP, [others?.at, sign], usage);
  }
  const start = starts.find(({ time }) => running.has(time));
  if (start) {
    const settle = 'The node’s journal would show whether it was killed for memory.';
    return unknown('An API server started while these calls ran.', settle, [
      start,
      'An API server started',
    ]);
  }
  if (!others) {
    const settle =
      'The measurement’s summary, APIResponsivenessPrometheus_*.json, would show whether other calls were slow.';
    return unknown('The run does not show how other calls did.', settle, usage);
  }
  const healthy = others.rows.length - others.over.length;
  const sign = `${healthy} other kinds of API call stayed within their thresholds`;
  return healthy >= MIN_HEALTHY_ROWS && unrelated.length === 0
    ? ruledOut(`${sign}.`, [others.at, sign])
    : unknown('Too few other kinds of API call were slow, or healthy, to tell.', SETTLE, usage);
}
