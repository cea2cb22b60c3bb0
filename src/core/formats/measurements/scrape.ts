import type { Format } from '../format';
import { Families, seriesDocuments, type Series } from './documents';

const COMMENT = /^# (?:HELP|TYPE) [a-zA-Z_:]/;
const SAMPLE =
  /^([a-zA-Z_:][\w:]*)(?:\{(.*)\})? +([-+]?(?:\d[\d.]*(?:[eE][-+]?\d+)?|Inf|NaN))(?: -?\d+)?(?: #.*)?$/;
const LABEL = /\b(\w+)="((?:[^"\\]|\\.)*)"/g;
const KEPT = new RegExp(`^(${Object.values(Families).flat().join('|')})(?:_(bucket|count))?[{ ]`);
const MAX_LINE_LENGTH = 4096;
const MIN_SCRAPE_SHARE = 0.8;
const MAX_BANNER_LINES = 5;

/** Prometheus's text format. Only the families that an analysis reads are kept. */
export const scrapeFormat: Format = {
  name: 'metrics',
  recognises({ text }) {
    if (!text.includes('# TYPE ') && !/^(?:apiserver|etcd)_\w+\{/m.test(text)) return false;
    const lines = text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const fits = (line: string): boolean => COMMENT.test(line) || sampleIn(line) !== null;
    const first = lines.findIndex(fits);
    if (first < 0 || first > MAX_BANNER_LINES) return false;
    return lines.filter(fits).length >= (lines.length - first - 1) * MIN_SCRAPE_SHARE;
  },
  async read(input, sink) {
    const found = new Map<string, { line: number; series: Series; seen: Set<string> }>();
    let line = 0;
    try {
      for await (const { bytes } of input.lines()) {
        for (const text of bytes.toString().replace(/\n$/, '').split('\n')) {
          line++;
          const [, family, suffix] = KEPT.exec(text) ?? [];
          if (family === undefined) continue;
          const sample = sampleIn(text.trimEnd());
          if (!sample) {
            sink.skipLine(line, 'not a Prometheus sample');
            continue;
          }
          const { le, ...labels } = labelsIn(sample[2] ?? '');
          const key = family + JSON.stringify(labels);
          const part = `${suffix}${le}`;
          let entry = found.get(key);
          // A file of several scrapes repeats each series, and the last is the fullest.
          if (!entry || entry.seen.has(part)) {
            entry = { line, series: { family, labels, count: 0, buckets: [] }, seen: new Set() };
            found.set(key, entry);
          }
          entry.seen.add(part);
          const value = Number(sample[3]) || 0;
          if (Number.isFinite(Number(le))) entry.series.buckets.push([Number(le), value]);
          entry.series.count = Math.max(entry.series.count, value);
        }
      }
    } finally {
      for (const { line: first, series } of found.values()) {
        series.buckets.sort(([a], [b]) => a - b);
        sink.document(seriesDocuments, first, series);
      }
      sink.countItems(found.size);
    }
  },
};

function sampleIn(line: string): RegExpExecArray | null {
  return line.length > MAX_LINE_LENGTH ? null : SAMPLE.exec(line);
}

function labelsIn(text: string): Record<string, string> {
  return Object.fromEntries(Array.from(text.matchAll(LABEL), (match) => [match[1]!, match[2]!]));
}
