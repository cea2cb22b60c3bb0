import { stringAt } from '../model/collections';
import type { FullRecord, RecordId } from '../model/records';
import type { Store } from '../store/store';
import { readInBatches } from './audit/audit-log';
import type { Observations, Placement, Reference, SeenEvent } from './observations';

/** What a line says, in the words of the Event that its writer sends for the same thing. */
type Said = Pick<SeenEvent, 'reason' | 'message'> &
  Partial<Pick<SeenEvent, 'about' | 'container' | 'warning' | 'gist' | 'reporter'>>;

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
/** Before structured logging: `name_namespace(uid)`. */
const OLD_POD = new RegExp(`\\b(${NAME})_([a-z0-9-]{1,63})\\(([\\w-]*)\\)`, 'g');
const FAILED_ACTION =
  /failed to "(\w+)" for "([^"]{1,400})" with (\w[\w ]{0,60}): "((?:[^"\\]|\\.)*)"?/g;
const SYNC_LOOP = /SyncLoop \(?(ADD|REMOVE)\b/;
const SYNC_ERROR = 'Error syncing pod';
/** A kubelet may log the other sync errors by the hundred thousand, and `syncErrors` reads none. */
const SYNC_STEPS = ['StartContainer', 'CreatePodSandbox', 'network is not ready'];

/** By a phrase that each such line holds. */
const READERS: Record<string, (record: FullRecord) => Said[]> = {
  [SYNC_ERROR]: syncErrors,
  'Event occurred': ({ fields }) => {
    const [namespace, name] = splitName(stringAt(fields, 'object'));
    const [kind, reason] = [stringAt(fields, 'kind'), stringAt(fields, 'reason')];
    if (!name || !kind || !reason) return [];
    const container = /\{(.+)\}$/.exec(stringAt(fields, 'fieldPath') ?? '')?.[1];
    const [message, warning] = [stringAt(fields, 'message') ?? '', fields.type === 'Warning'];
    return [
      { about: { kind, namespace, name }, reason, message, warning, container, reporter: null },
    ];
  },
  'Event(v1.ObjectReference{': ({ message: text }) => {
    const field = (key: string): string | undefined =>
      new RegExp(`\\b${key}:"([^"]+)"`).exec(text)?.[1];
    const [, type, reason, message = ''] =
      /\}\): type: '(\w+)' reason: '([^']+)' (.*)/s.exec(text) ?? [];
    const [kind, name] = [field('Kind'), field('Name')];
    if (!kind || !name || !reason) return [];
    const about = { kind, namespace: field('Namespace') ?? null, name, uid: field('UID') };
    return [{ about, reason, message, warning: type === 'Warning', reporter: null }];
  },
  'Unable to schedule pod': unschedulable,
  'Error scheduling pod': unschedulable,
  'Probe failed': ({ fields }) => {
    const type = stringAt(fields, 'probeType');
    const message = `${type} probe failed: ${stringAt(fields, 'output')?.trim() ?? ''}`;
    return type ? [{ reason: 'Unhealthy', message }] : [];
  },
  'probe, will be restarted': ({ message: text }) => {
    const [message, container] =
      /Container (\S+) failed \w+ probe, will be restarted/.exec(text) ?? [];
    return message ? [{ reason: 'Killing', message, container, warning: false }] : [];
  },
  'No retries permitted until': ({ message: text }) => {
    const [, action, volume, pod, uid, cause = ''] =
      /Error: "?((?:Mount|Attach|Map)Volume\.\w+) failed for volume \\?"([^"\\]+)\\?".{0,600}? pod \\?"([^"\\]+)\\?" \(UID: \\?"([\w-]+)\\?"\) ?: (.*)/s.exec(
        text,
      ) ?? [];
    if (!pod) return [];
    const about = { kind: 'Pod', namespace: null, name: pod, uid };
    const message = `${action} failed for volume "${volume}" : ${unescape(cause.replace(/(?<!\\)"$/, ''))}`;
    const reason = action!.startsWith('Attach') ? 'FailedAttachVolume' : 'FailedMount';
    return [{ about, reason, message }];
  },
  'Failed to create sandbox for pod': ({ fields }) => {
    const cause = stringAt(fields, 'err');
    const message = `Failed to create pod sandbox: ${cause}`;
    return cause ? [{ reason: 'FailedCreatePodSandBox', message, gist: cause.slice(-40) }] : [];
  },
  'Unable to attach or mount volumes': ({ fields }) => {
    const cause = stringAt(fields, 'err');
    const message = `Unable to attach or mount volumes: ${cause}`;
    return cause ? [{ reason: 'FailedMount', message, gist: 'Unable to attach or mount' }] : [];
  },
  'is evicted successfully': () => [
    { reason: 'Evicted', message: 'The kubelet evicted the pod.', gist: '' },
  ],
  'must evict pod(s) to reclaim': ({ fields, node, message: text }) => {
    const resource = stringAt(fields, 'resourceName') ?? /reclaim (\S+)/.exec(text)?.[1];
    if (!node) return [];
    const about = { kind: 'Node', namespace: null, name: node };
    return [
      { about, reason: 'EvictionThresholdMet', message: `Attempting to reclaim ${resource}` },
    ];
  },
  'Recording event message for node': nodeChange,
  'Recording status change event message': nodeChange,
};
/** A kubelet is given a pod, or loses one. */
export const SYNC_LOOP_PHRASES = [
  'SyncLoop ADD',
  'SyncLoop (ADD',
  'SyncLoop REMOVE',
  'SyncLoop (REMOVE',
];
const PLACEMENT_PHRASES = [...SYNC_LOOP_PHRASES, 'Successfully bound pod to node'];
const LINE_PHRASES = [...Object.keys(READERS), ...PLACEMENT_PHRASES];
export const COMPONENT_PHRASES = [...LINE_PHRASES, ...SYNC_STEPS];

/** Reads what kubelets, schedulers and controllers logged about objects. */
export async function observeComponents(store: Store, into: Observations): Promise<void> {
  const source = ['log', 'journal'] as const;
  const holding = (phrases: string[]): Promise<RecordId[]> =>
    store.selectInFileOrder({ source, phrases });
  const skipped = new Set(await holding([SYNC_ERROR]));
  for (const id of await holding(SYNC_STEPS)) skipped.delete(id);
  const ids = (await holding(LINE_PHRASES)).filter((id) => !skipped.has(id));
  const folded = new Map<string, SeenEvent>();
  const readers = Object.entries(READERS);
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      const read = readers.find(([phrase]) => record.message.includes(phrase))?.[1];
      if (!read) into.placements.push(...placements(record));
      for (const said of read?.(record) ?? []) fold(folded, record, said);
    }
  }
  for (const event of folded.values()) into.events.push(event);
}

/** A kubelet repeats itself every few seconds, with new IDs and ports. */
function fold(folded: Map<string, SeenEvent>, record: FullRecord, said: Said): void {
  const { file, line, time, fields } = record;
  const about = said.about ?? podsNamed(record)[0];
  if (!about) return;
  const container = said.container ?? stringAt(fields, 'containerName') ?? null;
  const shape = said.message.replace(/\b[0-9a-f]{64}\b|:\d{5}->/g, '');
  const key = [file, about.namespace, about.name, about.uid, container, said.reason, shape].join();
  const known = folded.get(key);
  if (known) {
    known.count++;
    known.last = time ?? known.last;
    return;
  }
  const { reporter = 'kubelet' } = said;
  const node = (reporter === 'kubelet' && record.node) || null;
  const times = { count: 1, first: time, last: time, estimated: false };
  const event = { warning: true, ...said, ...times, about, container, reporter, node };
  folded.set(key, { ...event, file, line, origin: 'line' });
}

function splitName(text = ''): [namespace: string | null, name: string] {
  const [first = '', second] = text.split('/');
  return second === undefined ? [null, first] : [first || null, second];
}

function podsNamed({ fields, message }: FullRecord): Reference[] {
  const listed = fields.pods ?? fields.pod;
  const names = (Array.isArray(listed) ? listed : String(listed ?? '').split(/[[\]", ]+/)).flatMap(
    (each) => stringAt(each) ?? [],
  );
  const pods = names.flatMap((each): Reference[] => {
    const [namespace, name] = splitName(each);
    return namespace ? [{ kind: 'Pod', namespace, name, uid: stringAt(fields, 'podUID') }] : [];
  });
  if (pods.length > 0) return pods;
  return Array.from(message.slice(0, 20_000).matchAll(OLD_POD), ([, name, namespace, uid]) => ({
    kind: 'Pod',
    namespace: namespace!,
    name: name!,
    uid: uid || undefined,
  }));
}

function unescape(text: string): string {
  return text.replace(/\\{1,16}(["n])/g, (_, letter) => (letter === 'n' ? ' ' : '"'));
}

function syncErrors(record: FullRecord): Said[] {
  const error = stringAt(record.fields, 'err') ?? record.message;
  if (error.includes('network is not ready')) {
    const message = error.slice(error.indexOf('network is not ready'));
    return [{ reason: 'NetworkNotReady', message, gist: 'network is not ready' }];
  }
  return Array.from(error.matchAll(FAILED_ACTION)).flatMap(
    ([, action, target, code, quoted]): Said[] => {
      const detail = unescape(quoted!);
      if (action === 'CreatePodSandbox') {
        const cause = detail.replace(/^.{0,600}?\)"(?: failed)?: /, '');
        const message = `Failed to create pod sandbox: ${cause}`;
        return [{ reason: 'FailedCreatePodSandBox', message, gist: cause.slice(-40) }];
      }
      if (action !== 'StartContainer') return [];
      const container = target!;
      if (code === 'CrashLoopBackOff') {
        const gist = 'Back-off restarting failed container';
        const pod = / pod=(\S+)/.exec(detail)?.[1];
        const message = pod ? `${gist} ${container} in pod ${pod}` : gist;
        return [{ reason: 'BackOff', message, container, gist }];
      }
      if (code === 'ImagePullBackOff') {
        const gist = /^Back-off pulling image "[^"]*"/.exec(detail)?.[0] ?? detail;
        return [{ reason: 'BackOff', message: detail, container, gist, warning: false }];
      }
      if (code !== 'ErrImagePull') {
        return [
          { reason: 'Failed', message: `Error: ${detail}`, container, gist: detail.slice(-40) },
        ];
      }
      const image = /(?:image|reference) "([^"]+)"/.exec(detail)?.[1];
      const message = `Failed to pull image${image ? ` "${image}"` : ''}: ${detail}`;
      return [{ reason: 'Failed', message, container, gist: 'Failed to pull image' }];
    },
  );
}

function unschedulable(record: FullRecord): Said[] {
  const old = /Unable to schedule pod (\S+\/[^\s:]+): no fit: (.*); waiting/.exec(record.message);
  const message = stringAt(record.fields, 'err') ?? old?.[2];
  if (!message) return [];
  const [namespace, name] = splitName(old?.[1]);
  const about = old ? { kind: 'Pod', namespace, name } : undefined;
  return [{ about, reason: 'FailedScheduling', message, reporter: 'default-scheduler' }];
}

function nodeChange({ fields, message: text }: FullRecord): Said[] {
  const [name, reason] = [
    stringAt(fields, 'node'),
    stringAt(fields, 'event') ?? stringAt(fields, 'status'),
  ];
  // The node controller writes a sentence here.
  if (!name || !reason || reason.includes(' ')) return [];
  const about = { kind: 'Node', namespace: null, name };
  const reporter = text.includes('status change') ? 'node-controller' : 'kubelet';
  const message = `Node ${name} status is now: ${reason}`;
  return [{ about, reason, message, reporter, warning: false }];
}

function placements(record: FullRecord): Placement[] {
  const { file, line, time, message, fields } = record;
  const change = SYNC_LOOP.exec(message)?.[1];
  // A static pod is added and removed whenever its manifest changes, and its mirror stays.
  if (change === 'REMOVE' && !/"api"/.test(message)) return [];
  const node = (change ? record.node : stringAt(fields, 'node')) ?? null;
  const isGone = change === 'REMOVE';
  return podsNamed(record).map((about) => ({ file, line, time, about, node, isGone }));
}
