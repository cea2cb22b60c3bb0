import { numberAt, stringAt, valueAt } from '../../model/collections';
import type { Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import { readOpening } from '../documents/syntax/opening';
import type { Format, Head, Sink } from '../format';
import {
  apiSummaryDocuments,
  Families,
  seriesDocuments,
  startupDocuments,
  usageDocuments,
  type Percentiles,
} from './documents';
import { lineCounter, readWholeText } from './whole-text';

const OPENINGS = [
  /^\{\s*(?:"version":\s*"[^"]*",\s*)?"dataItems":/,
  /^\{\s*"(?:50|90|99|100)":\s*\[\s*\{\s*"(?:Name|CPU)"/,
  /^\{\s*"(?:backendCommitDuration|predicateEvaluationLatency)":/,
  /^\{\s*(?:"average":\s*[\d.]+,\s*)?"perc50":/,
];
/** Items are matched one by one, so that each has a line and a cut file keeps the whole ones. */
const DATA_ITEM = /\{\s*"(?:data|labels|unit)":(?:[^{}]|\{[^{}]*\}){1,2000}\}/g;
const USAGE_ITEM = /"(\d+)":\s*\[|\{[^{}]*\}/g;
const WAL_BUCKETS = /"walFsyncDuration":[^\]]{0,500}?"buckets":\s*(\{[^{}]*\})/;
const CONTROL_PLANE = /\/(?:kube-)?(?:apiserver|etcd[\w-]*)$/;
/** Downloads spell the colons in several ways. */
const GATHER_TIME = /(\d{4}-\d\d-\d\dT\d\d)\D(\d\d)\D(\d\d)(?:Z|([+-]\d\d)\D?(\d\d))[^/]*$/;
const SECONDS_PER_UNIT: Record<string, number> = { ms: 1e-3, s: 1 };

/** The JSON that a ClusterLoaderV2 measurement writes when it gathers. */
export const summaryFormat: Format = {
  name: 'summary',
  recognises(head: Head): boolean {
    const opening = readOpening(head);
    const text = opening?.syntax === 'json' ? opening.text.trimStart() : '';
    return OPENINGS.some((pattern) => pattern.test(text));
  },
  async read(input, sink) {
    const text = await readWholeText(input);
    if (text.includes('"dataItems"')) readDataItems(text, input.head.path, sink);
    else if (text.includes('"walFsyncDuration"')) readWalSync(text, sink);
    else readUsage(text, sink);
    if (parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) === undefined) {
      sink.problem('The summary is cut or is not valid JSON. Its whole items were read.');
    }
  },
};

function readDataItems(text: string, path: string, sink: Sink): void {
  const lineAt = lineCounter(text);
  const gatheredAt = gatherTime(path);
  for (const match of text.matchAll(DATA_ITEM)) {
    const item = parse(match[0]);
    const percentiles = readPercentiles(item);
    const line = lineAt(match.index);
    if (!percentiles) {
      // Other measurements use the same shape for throughput and the like.
      if (match[0].includes('"Verb"'))
        sink.skipLine(line, 'a row without three percentiles in ms or s');
      continue;
    }
    const label = (name: string): string => stringAt(item, 'labels', name) ?? '';
    const count = (name: string): number | null => {
      const figure = figureAt(item, 'labels', name);
      return Number.isInteger(figure) ? figure : null;
    };
    sink.countItems(1);
    if (label('Verb')) {
      sink.document(apiSummaryDocuments, line, {
        resource: label('Resource'),
        subresource: label('Subresource'),
        verb: label('Verb'),
        scope: label('Scope'),
        ...percentiles,
        count: count('Count'),
        slowCount: count('SlowCount'),
        gatheredAt,
      });
    } else if (label('Metric')) {
      sink.document(startupDocuments, line, { phase: label('Metric'), ...percentiles });
    }
  }
}

function readPercentiles(item: unknown): Percentiles | null {
  const scale = SECONDS_PER_UNIT[stringAt(item, 'unit') ?? 'ms'] ?? NaN;
  const seconds = (name: string): number =>
    Number((figureAt(item, 'data', name) * scale).toFixed(9));
  const [perc50Sec, perc90Sec, perc99Sec] = [
    seconds('Perc50'),
    seconds('Perc90'),
    seconds('Perc99'),
  ];
  return Number.isNaN(perc50Sec + perc90Sec + perc99Sec)
    ? null
    : { perc50Sec, perc90Sec, perc99Sec };
}

/** A number, in quotes or not; else NaN. */
function figureAt(item: unknown, ...keys: string[]): number {
  return numberAt(item, ...keys) ?? Number(stringAt(item, ...keys)?.trim() || NaN);
}

function readWalSync(text: string, sink: Sink): void {
  const match = WAL_BUCKETS.exec(text);
  const counts = parse(match?.[1] ?? '');
  if (!match || !counts) return;
  const buckets = Object.keys(counts)
    .map((bound): [number, number] => [Number(bound), numberAt(counts, bound) ?? 0])
    .filter(([bound]) => Number.isFinite(bound))
    .sort(([a], [b]) => a - b);
  const count = numberAt(counts, '+Inf') ?? 0;
  const series = { family: Families.walSync[0], labels: {}, count, buckets };
  sink.document(seriesDocuments, lineCounter(text)(match.index), series);
  sink.countItems(1);
}

function readUsage(text: string, sink: Sink): void {
  const lineAt = lineCounter(text);
  let percentile = '';
  for (const match of text.matchAll(USAGE_ITEM)) {
    percentile = match[1] ?? percentile;
    const item = percentile === '100' && !match[1] ? parse(match[0]) : undefined;
    const container = stringAt(item, 'Name');
    if (container === undefined) continue;
    sink.countItems(1);
    if (!CONTROL_PLANE.test(container)) continue;
    const cores = Number(valueAt(item, 'CPU') ?? valueAt(item, 'Cpu') ?? 0);
    const memoryBytes = numberAt(item, 'Mem') ?? 0;
    sink.document(usageDocuments, lineAt(match.index), { container, cores, memoryBytes });
  }
}

function gatherTime(path: string): Instant | null {
  const match = GATHER_TIME.exec(path.replace(/%3A/gi, ':'));
  if (!match) return null;
  const [, hour, minute, second, zoneHours, zoneMinutes] = match;
  return parseInstant(`${hour}:${minute}:${second}${zoneHours ? zoneHours + zoneMinutes : 'Z'}`);
}

function parse(json: string): object | undefined {
  try {
    return JSON.parse(json) as object;
  } catch {
    return undefined;
  }
}
