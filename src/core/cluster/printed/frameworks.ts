import { containerIn } from '../../formats/documents';
import type { ConditionBody } from '../../model/health';
import type { Instant } from '../../model/records';
import { parseInstant, toIso } from '../../model/time';
import { type SeenBody, type SeenEvent, soundsLikeWarning } from '../observations';
import { momentAt, type Page, type PrintoutReader, seenBody } from './printout';

const GO_TIME = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? [+-]\d{4} [\w+-]+`;
const E2E_EVENT = new RegExp(
  `(At (${GO_TIME}) - event for (\\S+): \\{(\\S*) ([^}]*)\\} (\\w*): (.*))`,
  'd',
);
const KUTTL_EVENT = new RegExp(
  `((${GO_TIME})\\t(Normal|Warning)\\t(\\S+) (\\S{1,253}?)(?:\\.(spec\\.\\S{1,300}))?\\t[^\\t]*\\t(\\w*)\\t([^\\t]*)(?:\\t([^\\t]*))?)`,
  'd',
);
const NAMESPACE_HEADING = /events from (?:namespace|ns) \\?"?([a-z0-9-]+)/;
const POD_ROW =
  /(?:^|\s)([a-z0-9][a-z0-9.-]{0,252}) {1,200}(?:([a-z0-9][\w.-]{0,252}) {1,200})?(Pending|Running|Succeeded|Failed|Unknown) {1,200}(?:(\d+)s {1,200})?\[(.*)\]$/;
const POD_CONDITION = new RegExp(
  `\\{([\\w./-]+) (?:\\d+ )?(True|False|Unknown) ${GO_TIME} (${GO_TIME}) (\\w*) ?`,
  'g',
);
const NODE_CONDITION =
  /NodeCondition\{Type:(\w+),Status:(\w+),LastHeartbeatTime:[^,]{0,60},LastTransitionTime:([^,]{0,60}),Reason:(\w*),Message:(.{0,2000}?),\}/g;
/** The framework's dump leaves out the object's kind, so the reporter has to tell. */
const KINDS_BY_REPORTER: [RegExp, string][] = [
  [/^deployment-/, 'Deployment'],
  [/^replicaset-/, 'ReplicaSet'],
  [/^replication-/, 'ReplicationController'],
  [/^statefulset-/, 'StatefulSet'],
  [/^daemonset-/, 'DaemonSet'],
  [/^cronjob-/, 'CronJob'],
  [/^job-/, 'Job'],
  [/^endpoint-controller/, 'Endpoints'],
  [/^(?:endpoint-slice|service)-controller/, 'Service'],
  [/^horizontal-pod-autoscaler/, 'HorizontalPodAutoscaler'],
  [/^persistentvolume-|^volume_expand|^external-resizer/, 'PersistentVolumeClaim'],
];
const MAX_STRAY_LINES = 20;
const HEADING_REACH = 2000;

/** The Kubernetes e2e framework's `event for` lines. */
export const e2eEventReader = eventLines([' - event for '], E2E_EVENT, (match, namespace) => {
  const [, , stamp, name = '', reporter = '', node, reason = '', message = ''] = match;
  const kind =
    KINDS_BY_REPORTER.find(([pattern]) => pattern.test(reporter))?.[1] ??
    (reason.startsWith('Provisioning') ? 'PersistentVolumeClaim' : name === node ? 'Node' : 'Pod');
  // It prints when the Event was first seen, and not how often.
  return {
    ...{ about: { kind, namespace, name }, container: null, reason, message, first: goTime(stamp) },
    ...{
      warning: soundsLikeWarning(reason) && !message.startsWith('Back-off pulling'),
      reporter: reporter || null,
      node: node || null,
    },
  };
});

export const kuttlEventReader = eventLines(
  ['\tNormal\t', '\tWarning\t'],
  KUTTL_EVENT,
  (match, namespace) => {
    const [, , stamp, type, kind = '', name = '', fieldPath, reason = '', message = '', reporter] =
      match;
    return {
      ...{
        about: { kind, namespace, name },
        container: containerIn(fieldPath) ?? null,
        reason,
        message,
      },
      ...{
        first: goTime(stamp),
        warning: type === 'Warning',
        reporter: reporter || null,
        node: null,
      },
    };
  },
);

/** The e2e framework's table of a namespace's pods. */
export const e2ePodReader: PrintoutReader = {
  phrases: ['GRACE  CONDITIONS'],
  opening: /(?:^|\s)(POD {1,300}NODE {1,300}PHASE {1,300}GRACE {1,300}CONDITIONS)/d,
  read(page, at, column) {
    const moment = momentAt(page, at, column);
    const namespace = namespaceAbove(page, at);
    const bodies: SeenBody[] = [];
    for (const { text, line } of page.lines.slice(at + 1)) {
      const [, name, nodeName, phase, , listed = ''] = POD_ROW.exec(text.slice(0, 5000)) ?? [];
      if (!name) break;
      const body = { spec: { nodeName }, status: { phase, conditions: podConditions(listed) } };
      bodies.push(seenBody({ ...moment, line }, { kind: 'Pod', namespace, name }, body));
    }
    return { end: at + 1 + bodies.length, bodies };
  },
};

/** The e2e framework prints each Node as Go does. */
export const e2eNodeReader: PrintoutReader = {
  phrases: ['Node Info: '],
  opening: /(Node Info: &Node\{ObjectMeta:\{[a-z0-9])/d,
  read(page, at, column) {
    const text = page.lines[at]!.text.slice(column);
    const name = /ObjectMeta:\{(\S+)/.exec(text)![1]!;
    const conditions = Array.from(
      text.matchAll(NODE_CONDITION),
      ([, type, status, since, reason, message]) => ({
        ...{ type, status, reason, message },
        lastTransitionTime: toIso(goTime(since)) ?? undefined,
      }),
    );
    const taints = Array.from(
      text.matchAll(/Taint\{Key:([^,]{0,400}),Value:([^,]{0,100}),Effect:(\w+)/g),
      ([, key, value, effect]) => ({ key, value: value || undefined, effect }),
    );
    const spec = { taints, unschedulable: text.includes('Unschedulable:true') };
    const about = { kind: 'Node', namespace: null, name };
    return {
      end: at + 1,
      bodies: [seenBody(momentAt(page, at, column), about, { spec, status: { conditions } })],
    };
  },
};

type EventFields = Pick<
  SeenEvent,
  'about' | 'container' | 'reason' | 'message' | 'first' | 'warning' | 'reporter' | 'node'
>;

/** Reads a run of lines that each hold an Event, below a heading that names their namespace. */
function eventLines(
  phrases: string[],
  opening: RegExp,
  read: (match: RegExpExecArray, namespace: string | null) => EventFields,
): PrintoutReader {
  return {
    phrases,
    opening,
    read(page, at) {
      const { file, lines } = page;
      const namespace = namespaceAbove(page, at);
      const events: SeenEvent[] = [];
      let end = at;
      for (let index = at; index < lines.length && index <= end + MAX_STRAY_LINES; index++) {
        const { text, line } = lines[index]!;
        const match = opening.exec(text);
        if (!match && (NAMESPACE_HEADING.test(text) || /\b(?:POD|NAME) {2}/.test(text))) break;
        if (!match) continue;
        const event = read(match, namespace);
        events.push({
          ...event,
          file,
          line,
          origin: 'printed',
          count: 1,
          last: event.first,
          estimated: false,
        });
        end = index + 1;
      }
      return { end, events };
    },
  };
}

function namespaceAbove({ lines }: Page, at: number): string | null {
  for (let index = at - 1; index >= Math.max(0, at - HEADING_REACH); index--) {
    const namespace = NAMESPACE_HEADING.exec(lines[index]!.text)?.[1];
    if (namespace) return namespace;
    // Another test's dump ends with this.
    if (lines[index]!.text.includes('Destroying namespace')) break;
  }
  return null;
}

/** `2025-03-11 09:14:12 +0000 UTC`. Null for Go's zero time. */
function goTime(text = ''): Instant | null {
  const time = parseInstant(text.replace(/ [\w+-]+$/, ''));
  return time !== null && time > 0 ? time : null;
}

function podConditions(listed: string): ConditionBody[] {
  const matches = Array.from(listed.matchAll(POD_CONDITION));
  return matches.map(({ 0: opening, 1: type, 2: status, 3: since, 4: reason, index }, at) => ({
    type,
    status,
    reason: reason || undefined,
    message:
      listed.slice(index + opening.length, matches[at + 1]?.index).replace(/\} ?$/, '') ||
      undefined,
    lastTransitionTime: toIso(goTime(since)) ?? undefined,
  }));
}
