import { parseGoDuration } from '../../model/time';
import type { Percentiles, RowLabels } from './documents';

export interface ReportedRow extends RowLabels, Percentiles {
  count: number;
  slowCount: number | null;
  thresholdSec: number;
}

/** One error of a ClusterLoaderV2 failure. Text pasted without its opening has no names. */
export interface MeasurementError {
  method: string | null;
  identifier: string | null;
  message: string;
  rows: ReportedRow[];
}

const CALL = /measurement\scall\s(\w+)\s-\s([^\n]{1,200}?)\serror:\s/g;
const ROW = new RegExp(
  String.raw`\{Resource:(\S{0,300})\s+Subresource:(\S{0,300})\s+Verb:(\w*)\s+(?:Scope:(\w*)\s+)?` +
    String.raw`Latency:\{?perc50:\s*([\w.µμ]+),?\s+perc90:\s*([\w.µμ]+),?\s+perc99:\s*([\w.µμ]+)` +
    String.raw`(?:\s+perc100:[\w.µμ]+)?\}?\s+Count:(\d+)(?:\s+SlowCount:(\d+))?\};` +
    String.raw`\s+(?:expected\s+perc99\s+(?:<|&lt;|\\u003c)=|threshold:)\s+(\d[\d.]*[a-zµμ]+(?:\d[\d.]*[a-z]+)*)`,
  'gi',
);

export function parseErrors(text: string): MeasurementError[] {
  const calls = [...text.matchAll(CALL)];
  if (calls.length === 0) {
    const rows = parseRows(text);
    return rows.length > 0 ? [{ method: null, identifier: null, message: text, rows }] : [];
  }
  return calls.map((call, index) => {
    const body = text.slice(call.index + call[0].length, calls[index + 1]?.index);
    const message = unbracket(body.split('\n', 1)[0]!);
    return { method: call[1]!, identifier: call[2]!, message, rows: parseRows(body) };
  });
}

export function parseRows(text: string): ReportedRow[] {
  return [...text.matchAll(ROW)].flatMap((match) => {
    const [, resource = '', subresource = '', verb = '', scope = ''] = match;
    const seconds = (group: number): number =>
      Number((parseGoDuration(match[group]!) ?? NaN).toFixed(9));
    const row = {
      resource,
      subresource,
      verb,
      scope,
      perc50Sec: seconds(5),
      perc90Sec: seconds(6),
      perc99Sec: seconds(7),
      count: Number(match[8]),
      slowCount: match[9] === undefined ? null : Number(match[9]),
      thresholdSec: seconds(10),
    };
    const readable = !Number.isNaN(
      row.perc50Sec + row.perc90Sec + row.perc99Sec + row.thresholdSec,
    );
    return readable ? [row] : [];
  });
}

/** Takes off the end of the list that ClusterLoaderV2 wraps its errors in. */
function unbracket(line: string): string {
  const text = line
    .trim()
    .replace(/:0\}?$/, '')
    .trimEnd();
  const isUnbalanced = text.split(']').length > text.split('[').length;
  return isUnbalanced && text.endsWith(']') ? text.slice(0, -1) : text;
}
