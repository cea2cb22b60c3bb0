import { stringAt, valueAt } from '../../model/collections';
import type { Format, FormatInput, Head, Sink } from '../format';
import { unwrap } from './digest';
import { decodeEvent, isMisnamedEvent, toEvent, writeEvent } from './events';
import { kindByShape, ObjectReader } from './object-reader';
import { type Item, parseItem, readItems, tryParseItem } from './syntax';
import { jsonItemsIn, readOpening } from './syntax/opening';

const YAML_SUBJECT = /\n[- ]{0,6}(?:involvedObject|regarding):/;
const YAML_EVENT_LIST = /\nkind: ["']?EventList\b/;
const YAML_METADATA = /\n[- ]{0,6}metadata:/;
const YAML_TYPE = /\n[- ]{0,6}(?:apiVersion|kind): |\n +(?:uid|resourceVersion): /;
/** Keys are printed in order, so a large `data` puts `metadata` beyond the head. */
const YAML_OPENING = /\n(?:- )?apiVersion: \S+\r?\n(?:items:|(?: {2})?(?:data|binaryData):)/;
const JSON_SUBJECT = /"(?:involvedObject|regarding)":/;
const JSON_LIST_KIND = /^\s*\{[^[]{0,400}?"kind": ?"(\w+)List"/;
const LOOKS_LIKE_OBJECT = /"(?:involvedObject|regarding|apiVersion|resourceVersion|uid)":/;

type Holds = 'events' | 'objects' | null;
const verdicts = new WeakMap<Head, Holds>();

function holds(head: Head): Holds {
  let verdict = verdicts.get(head);
  if (verdict === undefined) {
    const opening = readOpening(head);
    verdict = opening && (opening.syntax === 'json' ? jsonHolds : yamlHolds)(head, opening.text);
    verdicts.set(head, verdict);
  }
  return verdict;
}

function yamlHolds(head: Head, text: string): Holds {
  const lines = `\n${text}`;
  // A plain search passes over the thousands of other files faster than a pattern does.
  const maySubject = text.includes('involvedObject:') || text.includes('regarding:');
  if (maySubject && YAML_SUBJECT.test(lines)) return 'events';
  if (text.includes('EventList') && YAML_EVENT_LIST.test(lines))
    return isAudit(text) ? null : 'events';
  // A template is not yet YAML.
  if (text.includes('{{') && !text.includes('resourceVersion') && /^ {0,40}\{\{/m.test(text))
    return null;
  if (YAML_METADATA.test(lines) && YAML_TYPE.test(lines)) return 'objects';
  return !head.complete && YAML_OPENING.test(lines) ? 'objects' : null;
}

function isAudit(text: string): boolean {
  return text.includes('audit.k8s.io/');
}

function jsonHolds(head: Head, text: string): Holds {
  // A large `data` may put `metadata` beyond the head.
  if (!text.includes('"metadata"') && (head.complete || !text.includes('"apiVersion"')))
    return null;
  const listKind = JSON_LIST_KIND.exec(text)?.[1] ?? '';
  const items = jsonItemsIn(head);
  const first = unwrap(tryParseItem({ syntax: 'json', text: items[0] ?? '' }));
  if (toEvent(first) || isMisnamedEvent(first)) return 'events';
  // One bad item must not hide the rest of a list.
  if (first === undefined && items.length > 0 && LOOKS_LIKE_OBJECT.test(items[0]!)) {
    return JSON_SUBJECT.test(text) ? 'events' : 'objects';
  }
  if (items.length > 0 && !valueAt(first, 'metadata', 'name') && !listKind) return null;
  if (listKind === 'Event') return isAudit(text) ? null : 'events';
  if (listKind || (items.length > 0 && isObject(first))) return 'objects';
  return !head.complete && /"(?:apiVersion|resourceVersion)"/.test(text) ? 'objects' : null;
}

function isObject(data: unknown): boolean {
  const { uid, resourceVersion } = Object(valueAt(data, 'metadata')) as Record<string, unknown>;
  return !!(stringAt(data, 'kind') ?? kindByShape(data) ?? uid ?? resourceVersion);
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const objects = new ObjectReader(input.head, sink);
  const onItem = (item: Item): void => {
    const event = objects.read(item, parseItem);
    if (event) writeEvent(sink.records('event'), event, item);
  };
  const syntax = readOpening(input.head)?.syntax ?? 'json';
  await readItems(input, syntax, sink, onItem, (text) => objects.openList(text));
}

/** Both read everything that they know, so a mixed file loses nothing by its name. */
export const resourceFormats: Format[] = (['events', 'objects'] as const).map((name) => ({
  name,
  recognises: (head) => holds(head) === name,
  read,
  decode: decodeEvent,
}));
