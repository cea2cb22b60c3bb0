import { groupBy } from '../../../model/collections';
import type { FullRecord, Instant } from '../../../model/records';
import type { Store } from '../../../store/store';
import { endOfFile, isTimed, readRows, rowsWith, SECOND, type Timed } from '../records';

/** A time in which one API server did not listen, by its own log or systemd's. */
export interface Downtime {
  from: Instant;
  /** Null when the run does not show it coming back. */
  to: Instant | null;
  how: 'stopped' | 'killed' | 'crashed' | 'unknown';
  estimated: boolean;
  down: FullRecord;
  up: FullRecord | null;
  kill?: FullRecord;
}

export interface ApiServer {
  node: string | null;
  unit: string | null;
  downtimes: Downtime[];
  /** Serving certificates that it loaded while running. */
  reloads: Timed[];
}

type Step = 'serving' | 'closed' | 'stopping' | 'started' | 'exited' | 'killed' | 'reloaded';

const OWN_PHRASES = ['Serving securely on', 'Stopped listening on', 'Loaded a new cert/key pair'];
const SYSTEMD_PHRASES = [
  'application kube-apiserver',
  'Kubernetes API Server',
  'kube-apiserver.service',
  'kube-apiserver.daemon.service',
];
export const SERVER_PHRASES = [...OWN_PHRASES, ...SYSTEMD_PHRASES];

const LISTENER = /^(Serving securely|Stopped listening) on \S*:(\d+)/;
const SERVER_FILE = /(?:kube-apiserver[^/!]*|termination\.log[^/!]*)$/;
/** Beyond this, a log between two files is more likely missing than the server down. */
const LONGEST_GAP_BETWEEN_FILES = 600 * SECOND;
/** Two copies of one line, and the lines of one start, lie this close together. */
const SAME_START = 5 * SECOND;

export async function findServers(store: Store): Promise<ApiServer[]> {
  const own = (await rowsWith(store, OWN_PHRASES)).filter(
    ({ pod }) => !pod || pod.startsWith('kube-apiserver'),
  );
  const systemd = await store.select({
    source: 'journal',
    phrases: SYSTEMD_PHRASES,
    program: 'systemd',
  });
  const records = [...(await readRows(store, own)), ...(await store.read(systemd))];
  const steps = records
    .filter(isTimed)
    .flatMap((record) => stepOf(record).map((step) => ({ step, record })))
    .sort((a, b) => a.record.time - b.record.time);
  const servers = groupBy(
    steps,
    ({ record }) => record.node ?? record.pod ?? record.file.replace(/[^/!]*$/, ''),
  );
  return Array.from(servers.values(), (each) => follow(each, store));
}

function stepOf({ message, program, container, unit, file }: FullRecord): Step[] {
  if (program === 'systemd') {
    if (message.startsWith('Stopping ')) return ['stopping'];
    if (message.startsWith('Started ')) return ['started'];
    if (message.includes('timed out. Killing')) return ['killed'];
    return message.includes('Main process exited') ? ['exited'] : [];
  }
  const [, verb, port] = LISTENER.exec(message) ?? [];
  const isServer = container
    ? container === 'kube-apiserver'
    : /^1?6443$/.test(port ?? '') || SERVER_FILE.test(unit ?? file);
  if (!isServer) return [];
  if (verb) return [verb === 'Serving securely' ? 'serving' : 'closed'];
  return message.includes('serving-cert::') ? ['reloaded'] : [];
}

function follow(steps: { step: Step; record: Timed }[], store: Store): ApiServer {
  const downtimes: Downtime[] = [];
  const reloads: Timed[] = [];
  // systemd says "Started" seconds before the server listens, so it is only a fallback.
  const upStep = steps.some(({ step }) => step === 'serving') ? 'serving' : 'started';
  let serving: Timed | undefined;
  let open: Downtime | undefined;
  let isStarting = false;
  for (const { step, record } of steps) {
    const { time } = record;
    if (step === upStep) {
      if (open) close(open, record, step === 'started');
      else if (serving) downtimes.push(...silentDeath(serving, record, store));
      [serving, open, isStarting] = [record, undefined, false];
    } else if (step === 'started') isStarting = true;
    else if (step === 'reloaded') {
      if (serving && !open && record.file === serving.file && time - serving.time > SAME_START) {
        reloads.push(record);
      }
    } else if (open) {
      if (step === 'killed') Object.assign(open, { how: 'killed', kill: record });
      if (step === 'closed' && open.down.program === 'systemd') {
        Object.assign(open, { from: time, down: record });
      }
    } else if (!isStarting || step === 'closed') {
      const how = step === 'exited' ? 'crashed' : 'stopped';
      open = { from: time, to: null, how, estimated: false, down: record, up: null };
      downtimes.push(open);
    }
  }
  const unit = steps.find(({ record }) => record.unit?.endsWith('.service'))?.record.unit ?? null;
  return { node: steps[0]?.record.node ?? null, unit, downtimes, reloads };
}

function close(downtime: Downtime, up: Timed, estimated: boolean): void {
  if (up.file !== downtime.down.file && up.time - downtime.from > LONGEST_GAP_BETWEEN_FILES) return;
  Object.assign(downtime, { to: up.time, up, estimated });
}

/** A container that was killed outright says nothing: its log ends, and the next one begins. */
function silentDeath(earlier: Timed, up: Timed, store: Store): Downtime[] {
  const from = endOfFile(store, earlier.file) ?? Infinity;
  if (up.time - earlier.time < SAME_START || from >= up.time) return [];
  if (up.time - from > LONGEST_GAP_BETWEEN_FILES) return [];
  return [{ from, to: up.time, how: 'unknown', estimated: true, down: earlier, up }];
}
