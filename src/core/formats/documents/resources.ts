import { stringAt, valueAt } from '../../model/collections';
import type { Format, FormatInput, Head, Sink } from '../format';
import { decodeEvent, type KubeEvent, toEvent, writeEvent } from './events';
import type { ClusterObject } from './object-types';
import { OBJECT_KINDS, toObject } from './objects';
import { type Item, parseItem, readItems, splitterFor, tryParseItem } from './syntax';
import { jsonItemsIn, openingOf } from './syntax/opening';

const KINDS = ['Event', ...OBJECT_KINDS].join('|');
/** An item's own `kind` is at most two levels in; deeper ones belong to references. */
const YAML_KIND = new RegExp(`^(?:- |  )?kind: ["']?(${KINDS})(?:List)?["']?\\s*$`, 'm');
const YAML_SUBJECT = /^[- ]{0,6}(?:involvedObject|regarding):/m;
const YAML_TOP_KIND = /^kind: ["']?(\w+)/gm;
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
  if (!/^[- ]{0,4}metadata:/m.test(text)) return null;
  if (YAML_SUBJECT.test(text) && !/^kind: CustomResourceDefinition/m.test(text)) return 'events';
  const topKinds = Array.from(text.matchAll(YAML_TOP_KIND), (match) => match[1] ?? '');
  const isList = /^(?:items:|- apiVersion:)/m.test(text);
  if (topKinds.includes('EventList') && text.includes('apiVersion: audit.')) return null;
  if (topKinds.includes('EventList')) return 'events';
  if (topKinds.some((kind) => OBJECT_KINDS.includes(kind.replace(/List$/, '')))) return 'objects';
  if (!isList || topKinds.some((kind) => /.List$/.test(kind))) return null;
  // A list of mixed kinds may hold ours further on.
  return !head.complete || YAML_KIND.test(text) || /^ {4}kind: Pod\s*$/m.test(text)
    ? 'objects'
    : null;
}

function jsonHolds(head: Head, text: string): Holds {
  if (!text.includes('"metadata"')) return null;
  const listKind = JSON_LIST_KIND.exec(text)?.[1] ?? '';
  const items = jsonItemsIn(head);
  const first = unwrap(tryParseItem({ syntax: 'json', text: items[0] ?? '' }));
  if (toEvent(first)) return 'events';
  if (items.length > 0 && !valueAt(first, 'metadata', 'name') && !listKind) return null;
  if (listKind === 'Event') return text.includes('"audit.k8s.io/') ? null : 'events';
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
    if (at >= 0) return MAY_MATTER.test(text.slice(at, text.indexOf('\n', at + 1) >>> 0));
  }
  return MAY_MATTER.test(text);
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  await readItems(input, openingOf(input.head)?.syntax ?? 'json', sink, (item) => {
    if (!mayMatter(item)) return;
    const data = unwrap(parseItem(item));
    const event = toEvent(data);
    if (event) return writeEvent(sink.records('event'), event, item);
    const object = toObject(data, item);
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
  const onItem = (split: Item): void => {
    if (!mayMatter(split)) return;
    const item = { ...split, line: split.line + firstLine - 1 };
    const data = unwrap(tryParseItem(item));
    const event = toEvent(data);
    const object = toObject(data, item);
    if (event) found.push({ line: item.line, event });
    else if (object) found.push({ line: item.line, object });
  };
  const bytes = Buffer.from(`${text}\n`);
  for (const syntax of ['json', 'yaml'] as const) {
    const splitter = splitterFor(syntax, { item: onItem, lost() {} });
    splitter.write(bytes, 0);
    splitter.end();
  }
  return found.sort((a, b) => a.line - b.line);
}
