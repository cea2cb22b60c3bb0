import { SEVERITY_TONES, type Tone } from '../model/charts';
import { groupBy } from '../model/collections';
import type { Json } from '../model/findings';
import {
  type ConditionChange,
  type ContainerExit,
  type FieldChange,
  type HistoryEntry,
  type ObjectDetail,
  type ObjectReply,
  type ObjectSummary,
  type PodLog,
  type Revision,
} from '../model/objects';
import type { Instant } from '../model/records';
import { describeSubject } from '../model/subjects';
import { plural, shorten } from '../model/text';
import { formatClock, toIso } from '../model/time';
import { displayName } from './answer';
import { addMembers, addOverview } from './overview';
import { type Ink, Page, type TextStyle } from './page';

export interface ObjectTextOptions extends TextStyle {
  /** Fold nothing. */
  all?: boolean;
  /** The moment that was asked for. */
  at?: Instant;
}

const TONE_INKS: Partial<Record<Tone, Ink>> = { bad: 'red', warning: 'yellow' };
const TIME_KEYS = new Set(['time', 'last', 'created', 'deleted']);
const LIMITS = { changes: 6, related: 12, troubles: 20, members: 40 };
/** Conditions and exits have lines of their own, and the rest tells a person little. */
const TOLD_ELSEWHERE =
  /^status\.conditions\b|Statuses\[\d+\]\.(?!state\.waiting\.reason|restartCount)|^status\.(?:(?:host|pod)IPs|hostIP|startTime)\b/;

/** What `inquest object --format json` prints. */
export function objectsJson({ objects, overviews }: ObjectReply): object {
  const dated = (value: object): object =>
    Object.fromEntries(
      Object.entries(value).map(([key, own]) => [
        key,
        TIME_KEYS.has(key) ? toIso(own as Instant | null) : own,
      ]),
    );
  return {
    objects: objects.map(({ detail, ...summary }) => ({
      ...dated(summary),
      ...(detail && {
        ...detail,
        ...Object.fromEntries(
          (['revisions', 'events', 'conditions', 'exits'] as const).map((list) => [
            list,
            detail[list].map(dated),
          ]),
        ),
        related: detail.related.map(({ time, ...related }) => related),
        stateFrom: detail.stateFrom && dated(detail.stateFrom),
      }),
    })),
    ...(overviews.length > 0 && { overviews }),
  };
}

/** An object's revisions, Events, conditions, exits and findings in one order. */
export function objectHistory(
  { detail, created, findings: ids }: ObjectSummary,
  { findings }: Pick<ObjectReply, 'findings'>,
  all = false,
): HistoryEntry[] {
  if (!detail) return [];
  const entries: HistoryEntry[] = [
    ...revisionEntries(detail.revisions, all),
    ...conditionEntries(detail.conditions, all),
    ...detail.events.map(({ reason, message, warning, count, last, ...place }): HistoryEntry => {
      const repeats =
        count > 1 ? ` (${count} times${last === null ? '' : `, until ${formatClock(last)}`})` : '';
      return {
        ...place,
        type: 'event',
        text: `${reason}${repeats}${message && `: ${message}`}`,
        below: [],
        tone: warning ? 'warning' : 'neutral',
      };
    }),
    ...detail.exits.map((exit): HistoryEntry => ({
      ...{ time: exit.time, file: exit.file, line: exit.line, type: 'exit' },
      ...{ text: describeExit(exit), below: [], tone: exit.code === 0 ? 'neutral' : 'bad' },
    })),
    ...findings
      .filter(({ id }) => ids.includes(id))
      .map(({ id, time, title, severity }): HistoryEntry => ({
        ...{ time, type: 'finding', text: title, findingId: id },
        ...{ below: [], tone: SEVERITY_TONES[severity] },
      })),
  ];
  // A stamp that was cut to the second may seem to precede the creation that it followed.
  const place = ({ time }: HistoryEntry): number =>
    time === null
      ? Number.MAX_VALUE
      : created !== null && created - time < 1000
        ? Math.max(time, created)
        : time;
  return entries.sort((a, b) => place(a) - place(b));
}

/** Conditions that changed together, and for one reason, share a line. */
function conditionEntries(conditions: ConditionChange[], all: boolean): HistoryEntry[] {
  const together = groupBy(conditions, (each) =>
    all
      ? each
      : [each.time, each.file, each.line, each.bad && `${each.reason} ${each.message}`].join(),
  );
  return Array.from(together.values(), (changes) => {
    const { time, file, line, bad, message, reason } = changes[0]!;
    const isOneReason = changes.every((each) => each.reason === reason);
    const states = changes.map(({ type, status }) => `${type}=${status}`).join(', ');
    return {
      ...{ time, file, line, type: 'condition', tone: bad ? 'warning' : 'neutral' },
      text: reason && isOneReason ? `${states} (${reason})` : states,
      below: bad && message ? [message] : [],
    };
  });
}

function revisionEntries(revisions: Revision[], all: boolean): HistoryEntry[] {
  const told: NonNullable<HistoryEntry['revision']>[] = [];
  for (const revision of revisions) {
    const { verb, content } = revision;
    const changes = revision.changes.filter(
      ({ path }) =>
        all || ((verb !== 'create' || !!revision.subresource) && !TOLD_ELSEWHERE.test(path)),
    );
    if (changes.length === 0 && content === 'compared' && !/^(?:create|delete)/.test(verb))
      continue;
    const last = told.at(-1);
    const isRepeat = !all && content === 'unknown' && last?.content === 'unknown';
    if (isRepeat && describeRevision(last) === describeRevision(revision)) last.repeats++;
    else told.push({ ...revision, changes, repeats: 1 });
  }
  return told.map((revision, at) => {
    const { time, file, line, changes, repeats, user, test } = revision;
    // Controllers follow up on a test's request, and naming the test each time would drown that.
    const isTold = !all && !!user?.startsWith('system:') && told[at - 1]?.test === test;
    const shown = { ...revision, test: isTold || !test ? null : displayName({ name: test }) };
    const below = changes.slice(0, all ? Infinity : LIMITS.changes).map(describeChange);
    if (below.length < changes.length) below.push(`… and ${changes.length - below.length} more`);
    const text = describeRevision(shown) + (repeats > 1 ? `, ${repeats} times` : '');
    return { time, file, line, type: 'revision', text, below, tone: 'neutral', revision: shown };
  });
}

function describeRevision({
  verb,
  subresource,
  user,
  agent,
  test,
  content,
  file,
  line,
}: Revision): string {
  if (user === null) return `Seen at ${file}:${line}`;
  const program = agent?.split('/')[0];
  const by = `${user}${program && !user.startsWith('system:') ? ` with ${program}` : ''}`;
  const unknown = content === 'unknown' && !verb.startsWith('delete') ? ' (content unknown)' : '';
  return `${verb}${subresource ? ` ${subresource}` : ''} by ${by}${test ? `, during “${test}”` : ''}${unknown}`;
}

function describeExit({ container, code, reason }: ContainerExit): string {
  const how = `${code === null ? '' : ` with code ${code}`}${reason ? ` (${reason})` : ''}`;
  return `${container ?? 'A container'} exited${how}`;
}

function describeChange({ path, from, to }: FieldChange): string {
  const spell = (value: Json): string =>
    shorten(typeof value === 'string' && value ? value : JSON.stringify(value), 120);
  if (from === null) return `+ ${path}: ${spell(to)}`;
  return to === null ? `- ${path}: ${spell(from)}` : `${path}: ${spell(from)} → ${spell(to)}`;
}

/** The overviews, or each object that was asked for by name. */
export function objectsText(reply: ObjectReply, options: ObjectTextOptions): string {
  const page = new Page(options);
  for (const overview of reply.overviews) {
    addOverview(page, overview, options.all ? Infinity : LIMITS.troubles);
    addMembers(page, overview, options.all ? Infinity : LIMITS.members);
  }
  for (const object of reply.objects) {
    if (!object.detail) continue;
    addFacts(page, object, object.detail, options.at);
    addHistory(page, objectHistory(object, reply, options.all), object.detail);
    addRelated(page, object.detail, options.all ? Infinity : LIMITS.related);
  }
  return page.toString();
}

function addFacts(
  page: Page,
  object: ObjectSummary,
  { madeBy, state, stateFrom, logs }: ObjectDetail,
  at: Instant | undefined,
): void {
  const { cluster, created, deleted, columns, uid } = object;
  const fact = (name: string, text: string | null | undefined, ink?: Ink): void =>
    page.add(`  ${name}`.padEnd(12), text ?? '', ink);
  const cells = Object.entries(columns).flatMap(([title, value]) =>
    value ? `${title.toLowerCase()} ${value}` : [],
  );
  page.heading(describeSubject(object) + (cluster && ` in cluster ${cluster}`));
  fact('UID', uid);
  fact('Created', toIso(created));
  fact('Deleted', toIso(deleted));
  fact('Made by', madeBy && `“${displayName({ name: madeBy.test })}”`);
  fact('', madeBy && `${madeBy.file}:${madeBy.line}`, 'cyan');
  const moment = at === undefined ? '' : `at ${formatClock(at)}: `;
  fact('State', state ? moment + (cells.join(' · ') || 'on record') : whyNoState(object, at));
  fact('', stateFrom && `${stateFrom.file}:${stateFrom.line}`, 'cyan');
  fact('Logs', logs.length > 0 ? `${plural(logs.length, 'file')}; add --logs to read them` : null);
}

export function whyNoState({ created, deleted }: ObjectSummary, at: Instant | undefined): string {
  if (at === undefined) return 'the run holds no body of it';
  if (at < (created ?? at)) return `it did not exist yet at ${toIso(at)}`;
  if (at >= (deleted ?? Infinity)) return `it no longer existed at ${toIso(at)}`;
  return `the run holds no body of it from ${toIso(at)} or before`;
}

function addHistory(page: Page, entries: HistoryEntry[], { foldedRevisions }: ObjectDetail): void {
  if (entries.length > 0) page.heading('History');
  const days = new Set(entries.flatMap(({ time }) => toIso(time)?.slice(0, 10) ?? []));
  let day: string | undefined;
  for (const { time, estimated, type, text, below, tone, findingId } of entries) {
    if (days.size > 1 && time !== null && day !== (day = toIso(time).slice(0, 10)))
      page.add('  ', day, 'dim');
    const clock = time === null ? '' : formatClock(time);
    const lead = ` ${estimated ? '~' : ' '}${clock.padEnd(10)}${type.padEnd(11)}`;
    page.add(lead, shorten(text, 600) + (findingId ? ` [${findingId}]` : ''), TONE_INKS[tone]);
    for (const line of below) page.add(' '.repeat(lead.length + 2), shorten(line, 600), 'dim');
  }
  if (foldedRevisions > 0)
    page.add(
      '  ',
      `${plural(foldedRevisions, 'other write')} changed only heartbeats or versions.`,
      'dim',
    );
}

/** Each is spelt as the arguments that lead to it. */
function addRelated(page: Page, { related }: ObjectDetail, limit: number): void {
  if (related.length > 0) page.heading('Related');
  for (const relation of new Set(related.map((each) => each.relation))) {
    const own = related.filter((each) => each.relation === relation);
    page.list(own, limit, ' '.repeat(19), ({ kind, namespace, name, onRecord, note }) => {
      const remark = onRecord ? note : 'not on record';
      const text = `${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}${remark ? ` (${remark})` : ''}`;
      page.add(`  ${relation}`.padEnd(19), text);
    });
  }
}

/** With a heading wherever the container or the file changes. */
export function podLogLines({ lines }: PodLog): string[] {
  return lines.flatMap(({ file, container, time, text }, at) => [
    ...(file === lines[at - 1]?.file && container === lines[at - 1]?.container
      ? []
      : [`==> ${container ? `${container}: ` : ''}${file}`]),
    time === null ? text : `${toIso(time)} ${text}`,
  ]);
}
