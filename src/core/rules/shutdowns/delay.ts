import { infrastructureDocuments } from '../../formats/documents';
import { parseGoDuration } from '../../model/time';
import type { RuleContext } from '../unported';
import type { Paired } from './pairing';
import { KUBE_APISERVER, LOG_SOURCES } from './servers';

/** How long the server keeps serving after SIGTERM, and how that is known. */
export interface Delay {
  sec: number;
  source: 'event' | 'measured' | 'flag' | 'other-shutdown' | 'platform' | 'default';
}

export const DELAY_FLAG = 'FLAG: --shutdown-delay-duration=';
const PLATFORM_DELAY_SEC = new Map([
  ['aws', 129],
  ['gcp', 95],
]);
const OPENSHIFT_DELAY_SEC = 70;

/** What the shutdown's own marks and log say. */
export async function ownDelay({ store }: RuleContext, paired: Paired): Promise<Delay | null> {
  const stated = paired.marks.find((mark) => mark.delaySec !== undefined)?.delaySec;
  if (stated !== undefined) return { sec: stated, source: 'event' };
  const { started, delayOver } = paired.phases;
  if (started && delayOver) {
    return { sec: Math.round((delayOver.time - started.time) / 100) / 10, source: 'measured' };
  }
  const logged = paired.marks.find((mark) => mark.from === 'log');
  if (!logged) return null;
  const { file, time } = logged;
  const flags = await store.find({ source: LOG_SOURCES, file, to: time, phrases: [DELAY_FLAG] });
  const sec = parseGoDuration(/duration="?([\w.]+)/.exec(flags.at(-1)?.message ?? '')?.[1] ?? '');
  return sec === null ? null : { sec, source: 'flag' };
}

/** OpenShift's setting for the platform. Kubernetes itself has no delay unless it is given one. */
export function fallbackDelay({ store, job }: RuleContext, paired: Paired): Delay {
  const [infrastructure] = store.documents(infrastructureDocuments);
  const isOpenShift =
    infrastructure !== undefined ||
    paired.marks.length === 0 ||
    paired.marks.some((mark) => mark.from !== 'log' || mark.file.includes('termination'));
  if (!isOpenShift || paired.instance.server !== KUBE_APISERVER) {
    return { sec: 0, source: 'default' };
  }
  if (infrastructure?.data.status.controlPlaneTopology === 'SingleReplica') {
    return { sec: 0, source: 'platform' };
  }
  const sec = PLATFORM_DELAY_SEC.get(job.platform?.toLowerCase() ?? '') ?? OPENSHIFT_DELAY_SEC;
  return { sec, source: 'platform' };
}
