import type { Command } from 'commander';
import type { Json } from '../../core/model/findings';
import type { LatencyTable } from '../../core/model/run';
import { formatCount, formatSeconds } from '../../core/model/text';
import { formatOption, printJson, printText } from '../output';
import { warnOfUnread } from '../problems';
import { formatTable } from '../table';
import { runCommand, withRun, type RunOptions } from '../with-run';

const LABELS = ['resource', 'subresource', 'verb', 'scope'];
const COUNTS = ['count', 'slowCount'];
const ESTIMATES = ['perc50', 'perc90', 'perc99', 'threshold'];
const EXACT = ['exact50', 'exact90', 'exact99', 'max'];
const LEGEND =
  'perc columns are estimated from buckets, as Prometheus does; 60 s means 60 s or more.';

export function latencyCommand(): Command {
  return runCommand('latency')
    .description('recompute the API latency table')
    .argument('<run>', 'a folder, an archive or one file')
    .addOption(formatOption('text', 'json'))
    .action(async (runPath: string, options: RunOptions & { format: string }) => {
      const table = await withRun(runPath, options, (run, unread) => {
        warnOfUnread(unread);
        return run.latency({});
      });
      if (options.format === 'json') printJson(table);
      else printText(latencyText(table));
    });
}

function latencyText({ rows, note }: LatencyTable): string {
  if (rows.length === 0) return note ?? 'The run holds no record of API calls.';
  const figure = (value: Json | undefined, format: (value: number) => string): string =>
    typeof value === 'number' ? format(value) : '-';
  const durations = rows.some((row) => row.maxSec !== null) ? [...ESTIMATES, ...EXACT] : ESTIMATES;
  const cells = rows.map((row) => [
    ...LABELS.map((label) => String(row[label] || '-')),
    ...COUNTS.map((count) => figure(row[count], formatCount)),
    ...durations.map((name) => figure(row[`${name}Sec`], formatSeconds)),
    row.over ? 'over' : '',
  ]);
  const table = formatTable([...LABELS, ...COUNTS, ...durations, ''], cells);
  return `${table}\n\n${note}\n${LEGEND}`;
}
