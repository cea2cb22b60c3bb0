import { stringAt } from '../../model/collections';
import type { Job } from '../../model/files';
import { agree } from '../../model/subjects';
import { parseGoDuration } from '../../model/time';
import type { OpenRun } from '../once';
import { flagInForce, type ServerFlag } from './flags';
import { KUBE_APISERVER, type ServerId } from './identity';
import { exactPhases, type Mark } from './marks';

/** How long the server keeps serving after SIGTERM, and how that is known. */
export interface Delay {
  sec: number;
  source: 'event' | 'measured' | 'flag' | 'other-shutdown' | 'platform' | 'default';
}

const PLATFORM_DELAY_SEC = new Map([
  ['aws', 129],
  ['gcp', 95],
]);
const OPENSHIFT_DELAY_SEC = 70;

/** What a shutdown's own marks and log say. */
export function statedDelay(marks: Mark[], flags: ServerFlag[]): Delay | null {
  const stated = marks.find((mark) => mark.delaySec !== undefined)?.delaySec;
  if (stated !== undefined) return { sec: stated, source: 'event' };
  const { started, delayOver } = exactPhases(marks);
  if (started && delayOver) {
    return { sec: Math.round((delayOver.time - started.time) / 100) / 10, source: 'measured' };
  }
  const logged = marks.find((mark) => mark.from === 'log');
  const inItsLog = flags.filter(
    ({ record }) => record.file === logged?.file && (record.time ?? Infinity) <= logged.time,
  );
  const sec = parseGoDuration(flagInForce(inItsLog, 'shutdown-delay-duration')?.value ?? '');
  return sec === null ? null : { sec, source: 'flag' };
}

/** OpenShift's setting for the platform. Kubernetes itself has no delay unless it is given one. */
export async function assumedDelay(
  { cluster, job }: OpenRun & { job: Job },
  { program, cluster: home }: ServerId,
  marks: Mark[],
): Promise<Delay> {
  const all = await cluster.list('Infrastructure');
  const infrastructure = await all.find((each) => agree(each.cluster, home))?.snapshot();
  const isOpenShift =
    !!infrastructure ||
    marks.length === 0 ||
    marks.some((mark) => mark.from !== 'log' || mark.file.includes('termination'));
  if (!isOpenShift || program !== KUBE_APISERVER) return { sec: 0, source: 'default' };
  if (stringAt(infrastructure?.body, 'status', 'controlPlaneTopology') === 'SingleReplica') {
    return { sec: 0, source: 'platform' };
  }
  const sec = PLATFORM_DELAY_SEC.get(job.platform?.toLowerCase() ?? '') ?? OPENSHIFT_DELAY_SEC;
  return { sec, source: 'platform' };
}
