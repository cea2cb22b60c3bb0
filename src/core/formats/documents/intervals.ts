import { stringAt, stringsAt, valueAt } from '../../model/collections';
import type { DocumentKind } from '../../model/files';
import type { Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { Format } from '../format';
import { parseItem, readItems, tryParseItem } from './syntax';
import { jsonItemsIn } from './syntax/opening';

/** One of openshift-tests' intervals. Timelines repeat those of `e2e-events`. */
export interface Interval {
  /** Info, Warning or Error. */
  level: string;
  /** Such as KubeEvent, Disruption, E2ETest or APIServerGracefulShutdown; '' in old files. */
  source: string;
  /** Such as `namespace`, `pod`, `node`, `server`, `e2e-test`. */
  locator: Record<string, string>;
  reason: string;
  message: string;
  annotations: Record<string, string>;
  from: Instant;
  to: Instant | null;
}

export const intervalDocuments: DocumentKind<Interval> = { name: 'interval' };

const PAIR = /([A-Za-z][\w-]*)\/("(?:[^"\\]|\\.)*"|\S*) */y;

/** Reads the leading `key/value` words of an old locator or message. */
function splitPairs(text: string): { pairs: Record<string, string>; rest: string } {
  const pairs: Record<string, string> = {};
  let end = (PAIR.lastIndex = 0);
  for (let match = PAIR.exec(text); match; match = PAIR.exec(text)) {
    const [, key = '', value = ''] = match;
    const unquoted = value.startsWith('"') && tryParseItem({ syntax: 'json', text: value });
    pairs[key === 'ns' ? 'namespace' : key] = typeof unquoted === 'string' ? unquoted : value;
    end = PAIR.lastIndex;
  }
  return { pairs, rest: text.slice(end) };
}

function toInterval(data: unknown): Interval | null {
  const from = parseInstant(valueAt(data, 'from'));
  if (from === null || valueAt(data, 'locator') === undefined) return null;
  const locator = valueAt(data, 'tempStructuredLocator') ?? valueAt(data, 'locator');
  const message = valueAt(data, 'tempStructuredMessage') ?? valueAt(data, 'message');
  const old = splitPairs(stringAt(data, 'message') ?? '');
  const annotations = { ...old.pairs, ...stringsAt(message, 'annotations') };
  const to = parseInstant(valueAt(data, 'to'));
  return {
    level: stringAt(data, 'level') ?? 'Info',
    source: stringAt(data, 'source') ?? stringAt(data, 'tempSource') ?? '',
    locator: {
      ...splitPairs(stringAt(data, 'locator') ?? '').pairs,
      ...stringsAt(locator, 'keys'),
    },
    reason: stringAt(message, 'reason') ?? annotations.reason ?? '',
    message: stringAt(message, 'humanMessage') ?? old.rest,
    annotations,
    from,
    to: to !== null && to >= from ? to : null,
  };
}

export const intervalsFormat: Format = {
  name: 'intervals',
  recognises: (head) =>
    head.text.includes('"locator"') &&
    toInterval(tryParseItem({ syntax: 'json', text: jsonItemsIn(head)[0] ?? '' })) !== null,
  read: (input, sink) =>
    readItems(input, 'json', sink, (item) => {
      const interval = toInterval(parseItem(item));
      if (!interval) return sink.skipLine(item.line, 'an interval has no locator or start');
      sink.document(intervalDocuments, item.line, interval);
      sink.countItems(1);
    }),
};
