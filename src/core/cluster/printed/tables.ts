import { containerIn } from '../../formats/documents';
import { builtInKind, guessKind, kindKey } from '../identity/kinds';
import type { SeenBody, SeenEvent } from '../observations';
import { commandAbove, namespaceInPath } from './commands';
import {
  agedEvent,
  cellReader,
  given,
  type Moment,
  momentAt,
  type Page,
  parseAge,
  type Printout,
  type PrintoutReader,
  seenBody,
  timeAgo,
  withoutPrefix,
} from './printout';
import { kindByHeader, kindByRow, rowBody } from './rows';

type Cells = Record<string, string | undefined>;

const HEADER = /(?:^|[\s"])((?:NAMESPACE|NAME|LAST ?SEEN) {2,200}[A-Z]{2})/d;
const OBJECT_NAME = /^(?:([A-Za-z][\w.-]{0,252})\/)?([a-z0-9][\w.:-]{0,252})(?: \(default\))?$/;
const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
/** An Event's message may run over several lines. */
const MAX_STRAY_LINES = 20;

/** What `kubectl get` prints for any kind. */
export const tableReader: PrintoutReader = {
  phrases: ['NAME   ', 'LAST SEEN', 'LASTSEEN'],
  opening: HEADER,
  read(page, at, column) {
    const textAt = withoutPrefix(page, at, column);
    const { titles, read } = cellReader(textAt(at)!);
    const isEvents =
      titles.includes('REASON') && titles.some((title) => /^LAST ?SEEN$/.test(title));
    const headerKind = isEvents ? 'Event' : kindByHeader(titles);
    const firstRow = read(textAt(at + 1) ?? '');
    const rowKind = OBJECT_NAME.exec(firstRow?.NAME ?? '')?.[1];
    const knownKind = isEvents ? 'Event' : (rowKind ?? headerKind);
    const isEarlier = (text: string): boolean => {
      const start = HEADER.exec(text)?.indices![1]![0];
      const other = start === undefined ? null : cellReader(text.slice(start)).titles;
      return !!other && (!knownKind || other.join() === titles.join());
    };
    const command = commandAbove(page, at, knownKind, isEarlier);
    const asked =
      command?.kinds.length === 1 && command.kinds[0] !== 'all' ? command.kinds[0] : undefined;
    const kind = headerKind ?? asked ?? kindByRow(firstRow ?? {});
    const namespace = command?.namespace ?? namespaceInPath(page.file);
    const moment = momentAt(page, at, column);
    const printout = { end: at + 1, bodies: [] as SeenBody[], events: [] as SeenEvent[] };
    for (let index = at + 1; index <= printout.end + (isEvents ? MAX_STRAY_LINES : 0); index++) {
      const text = textAt(index);
      if (text === null || HEADER.test(text)) break;
      const cells = read(text);
      const { line, time, estimated } = page.lines[index]!;
      const own = { ...moment, line, ...(!estimated && time !== null && { time }) };
      const event = cells && isEvents ? eventRow(cells, own, namespace) : null;
      const body = cells && !isEvents ? objectRow(cells, own, kind, namespace) : null;
      if (event) printout.events.push(event);
      if (body) printout.bodies.push(body);
      if (event || body) printout.end = index + 1;
    }
    return printout;
  },
};

/** A pod's row whose header `grep` or `--no-headers` took away. */
export const lonePodRowReader: PrintoutReader = {
  phrases: [
    'BackOff  ',
    'ImagePull  ',
    ' Pending  ',
    'Creating  ',
    'Error  ',
    'OOMKilled  ',
    'Evicted  ',
  ],
  opening: new RegExp(
    String.raw`^\s{0,40}((?:${NAME} {2,200})?(?:pod/)?${NAME} {2,200}\d+/\d+ {2,200}[A-Z][\w:/]+ {2,200}\d)`,
    'd',
  ),
  read(page, at, column) {
    const cells = page.lines[at]!.text.slice(column).split(/ {2,}/);
    const hasNamespace = !/^\d+\/\d+$/.test(cells[1]!);
    const [NAME, READY, STATUS, RESTARTS, AGE, IP, NODE] = cells.slice(Number(hasNamespace));
    const row = { NAME, READY, STATUS, RESTARTS, AGE, IP, NODE };
    const namespace = hasNamespace ? cells[0]! : loneNamespace(page, at, 'Pod');
    return lone(at, { body: objectRow(row, momentAt(page, at, column), 'Pod', namespace) });
  },
};

export const loneEventRowReader: PrintoutReader = {
  phrases: [' Warning  '],
  opening: new RegExp(
    String.raw`^\s{0,40}((?:${NAME} {2,200})?\d\w{1,8}(?: \(x\d+ over \w+\))? {2,200}Warning {2,200}\w+ {2,200}[\w.]+/${NAME} )`,
    'd',
  ),
  read(page, at, column) {
    const cells = page.lines[at]!.text.slice(column).split(/ {2,}/);
    const hasNamespace = cells[1] !== 'Warning';
    const [age, TYPE, REASON, OBJECT, ...message] = cells.slice(Number(hasNamespace));
    const row = { 'LAST SEEN': age, TYPE, REASON, OBJECT, MESSAGE: message.join('  ') };
    const namespace = hasNamespace ? cells[0]! : loneNamespace(page, at, 'Event');
    return lone(at, { event: eventRow(row, momentAt(page, at, column), namespace) });
  },
};

function loneNamespace(page: Page, at: number, kind: string): string | null {
  return commandAbove(page, at, kind, (text) => HEADER.test(text))?.namespace ?? null;
}

function lone(
  at: number,
  { body, event }: { body?: SeenBody | null; event?: SeenEvent | null },
): Printout {
  return { end: at + 1, bodies: body ? [body] : [], events: event ? [event] : [] };
}

function objectRow(
  cells: Cells,
  moment: Moment,
  tableKind: string | undefined,
  namespace: string | null,
): SeenBody | null {
  const [, spelling = tableKind, name] = OBJECT_NAME.exec(cells.NAME ?? '') ?? [];
  const age = parseAge(cells.AGE);
  if (!name || !spelling || (given(cells.AGE) && age === null) || cells.AGE === '') return null;
  const kind = builtInKind(kindKey(spelling))?.kind ?? guessKind(spelling);
  const group = spelling.split('.').slice(1).join('.') || undefined;
  const about = {
    kind: builtInKind(kindKey(kind)) ? kind : spelling.split('.')[0]!,
    group,
    namespace: cells.NAMESPACE ?? namespace,
    name,
  };
  const seen = seenBody(
    moment,
    about,
    rowBody(builtInKind(kindKey(spelling)) ? kind : '', cells, moment),
  );
  return { ...seen, isRow: true, age };
}

function eventRow(cells: Cells, moment: Moment, namespace: string | null): SeenEvent | null {
  const { TYPE: type = '', REASON: reason = '', MESSAGE: message = '', SOURCE: source } = cells;
  // Before 1.12 the Event's own name stood for its object's.
  const object = cells.OBJECT ?? `${cells.KIND}/${cells.NAME?.replace(/\.[0-9a-f]{16}$/, '')}`;
  const [, kind, name] = OBJECT_NAME.exec(object) ?? [];
  if (!kind || !name || !/^(?:Normal|Warning)$/.test(type)) return null;
  const about = {
    kind,
    namespace: cells.NAMESPACE ?? namespace ?? namespaceInMessage(message, name),
    name,
  };
  const age = cells['LAST SEEN'] ?? cells.LASTSEEN ?? '';
  const event = agedEvent(moment, about, { age, type, reason, message, source });
  return {
    ...event,
    container: containerIn(cells.SUBOBJECT) ?? null,
    count: Number(cells.COUNT) || event.count,
    first: timeAgo(moment, cells['FIRST SEEN'] ?? cells.FIRSTSEEN) ?? event.first,
  };
}

/** The scheduler writes `namespace/name`, and the kubelet `name_namespace(uid)`. */
function namespaceInMessage(message: string, name: string): string | null {
  const [, namespace, assigned] = /^Successfully assigned (\S+)\/(\S+)/.exec(message) ?? [];
  if (assigned === name) return namespace!;
  const at = message.indexOf(`${name}_`);
  return at < 0 ? null : (/^([a-z0-9-]+)\(/.exec(message.slice(at + name.length + 1))?.[1] ?? null);
}
