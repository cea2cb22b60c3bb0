import { stringAt, valueAt } from '../../model/collections';
import type { Format, FormatInput, Head, Sink } from '../format';
import { decodeEvent, isMisnamedEvent, type KubeEvent, toEvent, writeEvent } from './events';
import type { ClusterObject } from './object-types';
import { OBJECT_KINDS, toObject } from './objects';
import { type Item, parseItem, readItems, splitterFor, tryParseItem } from './syntax';
import { jsonItemsIn, openingOf } from './syntax/opening';

const KINDS = ['Event', ...OBJECT_KINDS].join('|');
const OWN_KIND = new RegExp(`^(?:${KINDS})(?:List)?$`);
const YAML_TOP_KIND = /\nkind: ["']?(\w+)/g;
/** An item's own `kind` follows its dash or lines up with it; deeper ones belong to references. */
const YAML_ITEM_KIND = new RegExp(
  `\\n( {0,2})- (?:kind: |apiVersion: .*\\r?\\n\\1  kind: )["']?(?:${KINDS})\\b`,
);
const YAML_SUBJECT = /\n[- ]{0,6}(?:involvedObject|regarding):/;
const JSON_SUBJECT = /"(?:involvedObject|regarding)":/;
const JSON_LIST_KIND = /^\s*\{[^[]{0,400}?"kind": ?"(\w+)List"/;
const MAY_MATTER = new RegExp(
  `involvedObject|regarding|containers|nodeInfo|bootstrap|kind"?: *["']?(?:${KINDS})\\b`,
);

type Holds = 'events' | 'objects' | null;
const verdicts = new WeakMap<Head, Holds>();

function holds(head: Head): Holds {
  let verdict = verdicts.get(head);
  if (verdict === undefined) {
    const opening = openingOf(head);
    verdict = opening && (opening.syntax === 'json' ? jsonHolds : yamlHolds)(head, opening.text);
    verdicts.set(head, verdict);
  }
  return verdict;
}

function yamlHolds(head: Head, text: string): Holds {
  const lines = `\n${text}`;
  const topKinds = Array.from(lines.matchAll(YAML_TOP_KIND), (match) => match[1] ?? '');
  const ours = topKinds.find((kind) => OWN_KIND.test(kind));
  const isOpenList = topKinds.length === 0 || topKinds.includes('List');
  if (!ours && !isOpenList) return null;
  if (YAML_SUBJECT.test(lines)) return 'events';
  if (ours?.startsWith('Event')) return ours === 'EventList' && !isAudit(text) ? 'events' : null;
  if (ours || YAML_ITEM_KIND.test(lines)) return 'objects';
  // kubectl's lists may hold ours further on. A must-gather's, which open with `---`, hold one kind.
  const mayBeMixed = !head.complete && !text.startsWith('---');
  return mayBeMixed && /\n(?:items:|- apiVersion:)/.test(lines) ? 'objects' : null;
}

function isAudit(text: string): boolean {
  return text.includes('audit.k8s.io/');
}

function jsonHolds(head: Head, text: string): Holds {
  if (!text.includes('"metadata"')) return null;
  const listKind = JSON_LIST_KIND.exec(text)?.[1] ?? '';
  const items = jsonItemsIn(head);
  const first = unwrap(tryParseItem({ syntax: 'json', text: items[0] ?? '' }));
  if (toEvent(first) || isMisnamedEvent(first)) return 'events';
  // One bad item must not hide the rest of a list.
  if (first === undefined && items.length > 0 && MAY_MATTER.test(items[0]!)) {
    return JSON_SUBJECT.test(text) ? 'events' : 'objects';
  }
  if (items.length > 0 && !valueAt(first, 'metadata', 'name') && !listKind) return null;
  if (listKind === 'Event') return isAudit(text) ? null : 'events';
  if (OBJECT_KINDS.includes(listKind)) return 'objects';
  if (head.complete) return parseObjects(text).length > 0 ? 'objects' : null;
  return !listKind && /"(?:apiVersion|resourceVersion)"/.test(text) ? 'objects' : null;
}

/** A watch wraps each object in `{type, object}`. */
function unwrap(data: unknown): unknown {
  return (stringAt(data, 'type') && valueAt(data, 'object')) || data;
}

/** Spares the parser the Secrets, ConfigMaps and workloads that make up most of a dump. */
function mayMatter({ syntax, text }: Item): boolean {
  if (syntax === 'yaml') {
    const indent = /^ *- +/.exec(text)?.[0].length ?? 0;
    const key = `\n${' '.repeat(indent)}kind: `;
    const at = text.indexOf(key);
    const kind = text.slice(at, text.indexOf('\n', at + 1) >>> 0);
    if (at >= 0) return MAY_MATTER.test(kind) || /event/i.test(kind);
  }
  return MAY_MATTER.test(text);
}

/** Null for an item that no rule reads. */
export function parseItemObject(
  item: Item,
  parse: (item: Item) => unknown = tryParseItem,
): ParsedObject | null {
  if (!mayMatter(item)) return null;
  const data = unwrap(parse(item));
  const event = toEvent(data);
  if (event) return { line: item.line, event };
  const object = toObject(data, item);
  return object && { line: item.line, object };
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const parse = (item: Item): unknown => {
    const data = parseItem(item);
    if (isMisnamedEvent(data))
      sink.skipLine(item.line, 'it has the fields of an Event but another kind');
    return data;
  };
  await readItems(input, openingOf(input.head)?.syntax ?? 'json', sink, (item) => {
    const { event, object } = parseItemObject(item, parse) ?? {};
    if (event) writeEvent(sink.records('event'), event, item);
    if (object) sink.document({ name: object.kind }, item.line, object);
  });
}

/** Both read everything that they know, so a mixed file loses nothing by its name. */
export const resourceFormats: Format[] = (['events', 'objects'] as const).map((name) => ({
  name,
  recognises: (head) => holds(head) === name,
  read,
  decode: decodeEvent,
}));

export type ParsedObject = { line: number } & (
  { object: ClusterObject; event?: undefined } | { event: KubeEvent; object?: undefined }
);

/**
 * The objects and Events printed as JSON or YAML anywhere in `text`, such as a stretch of a build
 * log with its prefixes removed. Lines, also those of container statuses, count from `firstLine`.
 */
export function parseObjects(text: string, firstLine = 1): ParsedObject[] {
  const found: ParsedObject[] = [];
  const onItem = (item: Item): void => {
    const parsed = parseItemObject({ ...item, line: item.line + firstLine - 1 });
    if (parsed) found.push(parsed);
  };
  const bytes = Buffer.from(`${text}\n`);
  for (const syntax of ['json', 'yaml'] as const) {
    const splitter = splitterFor(syntax, { item: onItem, lost() {} });
    splitter.write(bytes, 0);
    splitter.end();
  }
  return found.sort((a, b) => a.line - b.line);
}
