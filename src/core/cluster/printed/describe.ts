import { groupIn } from '../../formats/documents';
import type { ObjectBody } from '../cluster';
import type { Reference, SeenBody, SeenEvent } from '../observations';
import { describedEndpoints, describedObject } from './described-kinds';
import { Entry } from './outline';
import {
  agedEvent,
  type Moment,
  momentAt,
  type Page,
  parseAge,
  type PrintoutReader,
  seenBody,
  withoutPrefix,
} from './printout';

const OTHER_OUTPUT = /^(?:Name: |[+$]+ |NAME|LAST SEEN|apiVersion: |##\[|={3}|-{3,} [A-Z])/;
/** A container's last words are printed as they are, with no indentation. */
const MAX_STRAY_LINES = 80;
const AFTER_MESSAGE = /^(?:Events|Conditions|Volumes|Containers|Status|Spec):/;
const MAX_LINE_LENGTH = 4000;
const MAX_DEPTH = 30;

/** What `kubectl describe` prints for one object of any kind. */
export const describeReader: PrintoutReader = {
  phrases: ['Name:  '],
  opening: /(?:^ {0,40}|[:|#>\]] {1,40}|["\t])(Name: {2,200}[a-z0-9][\w.:-]{0,252})$/d,
  read(page, at, column) {
    const { top, end } = readOutline(page, at, column);
    const moment = momentAt(page, at, column);
    const { kind, body } = describedObject(top, moment) ?? {};
    if (!kind || !body) return null;
    const about: Reference = {
      kind,
      group: groupIn(body.apiVersion),
      namespace: top.get('Namespace') ?? null,
      name: top.get('Name')!,
      uid: body.metadata?.uid,
    };
    const momentOnLine = (index: number): Moment => ({ ...moment, line: page.lines[index]!.line });
    const bodies = [
      seenBody(moment, about, { ...body, metadata: { ...metadata(top), ...body.metadata } }),
    ];
    const endpoints = describedEndpoints(top);
    if (endpoints) bodies.push(seenBody(moment, { ...about, kind: 'Endpoints' }, endpoints));
    for (const { cells, index } of top.table('Non-terminated Pods')) {
      bodies.push(...podOnNode(cells, momentOnLine(index), about.name));
    }
    const events = top.table('Events').flatMap(({ cells, index }): SeenEvent[] => {
      const { Type: type = '', Reason: reason = '', Message: message = '', From: source } = cells;
      const age = cells.Age ?? cells.LastSeen ?? '';
      if (!/^(?:Normal|Warning)$/.test(type)) return [];
      return [agedEvent(momentOnLine(index), about, { age, type, reason, message, source })];
    });
    return { end, bodies, events };
  },
};

function readOutline(page: Page, at: number, column: number): { top: Entry; end: number } {
  const textAt = withoutPrefix(page, at, column);
  const top = new Entry('', at);
  const open: Entry[] = [];
  let end = at;
  for (let index = at; index < page.lines.length && index <= end + MAX_STRAY_LINES; index++) {
    const text = textAt(index)?.slice(0, MAX_LINE_LENGTH);
    if (text === undefined || (index > at && OTHER_OUTPUT.test(text))) break;
    const entry = new Entry(text, index);
    if (entry.indent < 0) continue;
    const message = open.at(-1)?.key === 'Message' && open.length > 1 ? open.at(-1) : undefined;
    if (
      message &&
      !(entry.key && entry.indent > 0 && entry.indent <= message.indent) &&
      !AFTER_MESSAGE.test(text)
    ) {
      message.children.push(entry);
      continue;
    }
    if (entry.indent === 0 && open[0]?.key === 'Events') break;
    if (entry.indent === 0 && !entry.key) continue;
    while (open.length > 0 && (open.at(-1)!.indent >= entry.indent || open.length > MAX_DEPTH))
      open.pop();
    (open.at(-1) ?? top).children.push(entry);
    open.push(entry);
    end = index + 1;
  }
  return { top, end };
}

function metadata(top: Entry): ObjectBody['metadata'] {
  const [kind, name] = top.get('Controlled By')?.split('/') ?? [];
  return {
    labels: top.pairs('Labels'),
    annotations: top.pairs('Annotations'),
    creationTimestamp: top.time('CreationTimestamp'),
    ownerReferences: name ? [{ kind, name }] : undefined,
  };
}

/** Its requests are the sum over its containers, so they are given as one container with no name. */
function podOnNode(
  cells: Record<string, string | undefined>,
  moment: Moment,
  nodeName: string,
): SeenBody[] {
  const { Namespace: namespace, Name: name } = cells;
  if (!namespace || !name) return [];
  const amounts = (what: string): object => ({
    cpu: cells[`CPU ${what}`]?.split(' ')[0],
    memory: cells[`Memory ${what}`]?.split(' ')[0],
  });
  const containers = [
    { name: '', resources: { requests: amounts('Requests'), limits: amounts('Limits') } },
  ];
  const seen = seenBody(
    moment,
    { kind: 'Pod', namespace, name },
    { spec: { nodeName, containers } },
  );
  return [{ ...seen, isRow: true, age: parseAge(cells.Age ?? cells.AGE) }];
}
