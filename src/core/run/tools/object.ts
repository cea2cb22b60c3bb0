import { dump } from 'js-yaml';
import * as z from 'zod/mini';
import { InputError } from '../../model/errors';
import type { ObjectReply, ObjectSummary } from '../../model/objects';
import { shorten } from '../../model/text';
import { parseInstant } from '../../model/time';
import { objectHistory } from '../../report/objects';
import { isoTime, overviewEntries, unlessEmpty } from './outlines';
import { defineTool, listed, runArgument, text, type Answer, type Entry } from './tool';

const TEXT_LENGTH = 600;
const STATE_LINES = 60;

export const objectTool = defineTool({
  title: 'Look at a Kubernetes object of a CI run',
  description:
    'Shows the cluster as it was, also objects that were deleted. Without a kind: its nodes and whatever ' +
    'was unwell. With a kind: its objects. With a name too: who changed what and during which test, its ' +
    'events, what it is related to, and its state.',
  arguments: {
    run: runArgument,
    kind: z.optional(text('As kubectl takes it: po, pods, Pod.')),
    name: z.optional(text("The object's name.")),
    namespace: z.optional(text('Default: every namespace.')),
    cluster: z.optional(text('Where the run holds several.')),
    at: z.optional(text('The moment to show it at, in ISO 8601. Default: as last seen.')),
  },
  async answer({ run, kind: target, name: apart, namespace, cluster, at: moment }, context) {
    const [kind, name = apart] = target?.split(/\/(.*)/s) ?? [];
    if (name !== undefined && !kind) throw new InputError('Give the kind with the name.');
    const at = moment === undefined ? undefined : parseInstant(moment);
    if (at === null) throw new InputError('Write "at" as 2026-03-10T09:30:00Z.');
    const { requests, disguise } = await context.open(run);
    const real = (given?: string): string | undefined => given && disguise.readings(given)[0];
    const request = { kind, namespace: real(namespace), cluster: real(cluster), at };
    for (const reading of name === undefined ? [name] : disguise.readings(name)) {
      const reply = await requests.object({ ...request, name: reading }, context.signal);
      if (reply.objects.length + reply.overviews.length > 0) return { ...tell(reply), disguise };
    }
    return { head: { total: 0 }, entries: [], hint: 'The run shows nothing that matches.' };
  },
});

function tell(reply: ObjectReply): Answer {
  const { objects, overviews } = reply;
  if (overviews.length > 0) return { head: {}, entries: overviewEntries(overviews) };
  const [first] = objects;
  if (objects.length === 1 && first?.detail) {
    return { head: outlineObject(first), entries: detailEntries(first, reply) };
  }
  const isTelling = ({ unwell, findings }: ObjectSummary): number =>
    Number(unwell || findings.length > 0);
  const sorted = objects.toSorted((a, b) => isTelling(b) - isTelling(a));
  return {
    head: { total: objects.length },
    entries: [
      ...listed('objects', sorted.map(outlineObject)),
      // A name may have been used again, or in several namespaces.
      ...sorted.flatMap((object) =>
        detailEntries(object, reply).map(({ list, value }) => ({
          list,
          value: { of: object.uid ?? object.namespace, ...value },
        })),
      ),
    ],
  };
}

function outlineObject(object: ObjectSummary): object {
  const { kind, namespace, name, uid, cluster, columns, detail } = object;
  const madeBy = detail?.madeBy;
  return {
    ...{ kind, namespace: namespace ?? undefined, name, cluster: cluster || undefined },
    uid: (detail && uid) ?? undefined,
    columns: Object.fromEntries(Object.entries(columns).filter(([, value]) => value)),
    unwell: object.unwell || undefined,
    created: isoTime(object.created),
    deleted: isoTime(object.deleted),
    findings: unlessEmpty(object.findings),
    madeBy: madeBy ?? undefined,
  };
}

function detailEntries(object: ObjectSummary, reply: ObjectReply): Entry[] {
  if (!object.detail) return [];
  const { related, logs, state, stateFrom } = object.detail;
  const history = objectHistory(object, reply).map(
    ({ time, type, text, below, file, line, findingId }) => ({
      ...{ time: isoTime(time), type, finding: findingId },
      quoted: [text, ...below].map((each) => shorten(each, TEXT_LENGTH)).join('\n'),
      ...{ file, line },
    }),
  );
  const yaml = state
    ? dump(state, { lineWidth: -1, noArrayIndent: true, noRefs: true, skipInvalid: true })
    : '';
  const parts = yaml.match(new RegExp(`(?:[^\\n]*\\n){1,${STATE_LINES}}`, 'g')) ?? [];
  return [
    ...listed('history', history),
    ...listed(
      'logs',
      logs.map((file) => ({ file })),
    ),
    ...listed(
      'related',
      related.map(({ relation, kind, namespace, name, onRecord, note }) => ({
        ...{ relation, kind, namespace: namespace ?? undefined, name },
        note: onRecord ? (note ?? undefined) : 'not on record',
      })),
    ),
    ...listed(
      'state',
      parts.map((quoted) => ({
        quoted,
        file: stateFrom?.file,
        line: stateFrom?.line,
        partial: stateFrom?.partial || undefined,
      })),
    ),
  ];
}
