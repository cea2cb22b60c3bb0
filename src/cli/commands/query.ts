import { InvalidArgumentError, type Command } from 'commander';
import { closest } from 'fastest-levenshtein';
import { InputError } from '../../core/model/errors';
import { exportedRecord } from '../../core/model/exported-record';
import type { FullRecord } from '../../core/model/records';
import type { Run } from '../../core/model/run';
import { formatCount, plural, shorten } from '../../core/model/text';
import { toIso } from '../../core/model/time';
import { writeNdjson, faultOfQuery } from '../../core';
import { formatOption, printJson, printText, warn } from '../output';
import { warnOfUnread } from '../problems';
import { formatTable } from '../table';
import { runCommand, withRun, type RunOptions } from '../with-run';

interface QueryOptions extends RunOptions {
  countBy?: string;
  limit?: number;
  offset: number;
  format: 'text' | 'json' | 'ndjson';
}

const DEFAULT_LIMIT = 100;

export function queryCommand(): Command {
  return (
    runCommand('query')
      .description('list or count the records that match a query')
      .argument('<run>', 'a folder, an archive or one file')
      .argument('<query>', 'such as "source:audit code:5xx -user:system:*"')
      .option('--count-by <field>', 'count the records by a field')
      .option(
        '--limit <n>',
        `at most so many (default: ${DEFAULT_LIMIT} records; all as NDJSON)`,
        count,
      )
      .option('--offset <n>', 'skip so many records', count, 0)
      .addOption(formatOption('text', 'json', 'ndjson'))
      // A query may start with "-", and is then no option.
      .allowUnknownOption()
      .allowExcessArguments()
      .action(async (runPath: string, query: string, options: QueryOptions, command: Command) => {
        checkArguments(command);
        checkQuery(query);
        await withRun(runPath, options, async (run, unread) => {
          if (options.countBy === undefined) await printRecords(run, query, options);
          else await printGroups(run, query, options.countBy, options);
          warnOfUnread(unread);
        });
      })
  );
}

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function checkArguments({ args, options }: Command): void {
  const mistyped = args.find((arg) => /^--[a-z]/.test(arg));
  if (mistyped !== undefined) {
    const meant = closest(
      mistyped,
      options.map((option) => option.long ?? ''),
    );
    throw new InputError(
      `unknown option '${mistyped}' (Did you mean ${meant}? To search for it, write '"${mistyped}"'.)`,
    );
  }
  if (args.length > 2) throw new InputError('too many arguments; put the whole query in quotes');
}

/** Fails before the run is indexed, which can take a while. */
function checkQuery(query: string): void {
  const fault = faultOfQuery(query);
  if (fault) throw new InputError(`Bad query at column ${fault.start + 1}: ${fault.message}`);
}

async function printRecords(run: Run, query: string, options: QueryOptions): Promise<void> {
  const { format, offset, limit } = options;
  if (format === 'ndjson') {
    await writeNdjson(run, { query, offset, limit }, process.stdout);
    return;
  }
  const { total, records } = await run.records({ query, offset, limit: limit ?? DEFAULT_LIMIT });
  if (format === 'json') return printJson({ total, records: records.map(exportedRecord) });
  if (records.length > 0) printText(records.map(recordLine).join('\n'));
  if (total === 0) warn('no record matches');
  else if (records.length < total) {
    warn(`${formatCount(records.length)} of ${plural(total, 'record')}; --limit shows more`);
  }
}

function recordLine({ time, file, line, message }: FullRecord): string {
  return `${toIso(time) ?? '-'.padEnd(24)}  ${file}:${line}  ${shorten(message, 400)}`;
}

async function printGroups(
  run: Run,
  query: string,
  field: string,
  { format, limit }: QueryOptions,
): Promise<void> {
  const result = await run.countBy({ query, field, limit });
  const groups = result.groups.map(({ value, count }) => ({
    value: field === 'code' && value !== null ? Number(value) : value,
    count,
  }));
  if (format === 'json') printJson({ total: result.total, groups });
  else if (format === 'ndjson') for (const group of groups) printText(JSON.stringify(group));
  else {
    const rows = groups.map(({ value, count }) => [formatCount(count), String(value ?? '(none)')]);
    printText(formatTable(['count', field], [...rows, [formatCount(result.total), '(total)']]));
  }
}
