import { type Command, InvalidArgumentError } from 'commander';
import { dump } from 'js-yaml';
import { objectsJson, objectsText, podLogLines } from '../../core';
import { InputError } from '../../core/model/errors';
import type { ObjectReply, ObjectRequest, ObjectSummary, PodLog } from '../../core/model/objects';
import type { Instant } from '../../core/model/records';
import { guard } from '../../core/model/secrets';
import { describeSubject } from '../../core/model/subjects';
import { formatClock, parseInstant, toIso } from '../../core/model/time';
import { formatOption, printJson, printText, warn } from '../output';
import { warnOfUnread } from '../problems';
import { formatTable } from '../table';
import { terminalStyle } from '../terminal';
import { runCommand, withRun, type RunOptions } from '../with-run';

interface ObjectOptions extends RunOptions, Omit<ObjectRequest, 'kind' | 'name'> {
  format: 'text' | 'json' | 'yaml';
  all?: boolean;
  logs?: boolean;
}

export function objectCommand(): Command {
  return runCommand('object')
    .description(
      'show the cluster as it was: an overview, a kind’s objects, or one object’s history',
    )
    .argument('<run>', 'a folder, an archive or one file')
    .argument('[kind[/name]]', 'as kubectl takes them, such as pods or deploy/web')
    .argument('[name]', 'the name, if it is not joined to the kind')
    .option('-n, --namespace <namespace>', 'look only in this namespace')
    .option('--cluster <name>', 'look only in this cluster, where the run holds several')
    .option(
      '--at <time>',
      'as it was at this moment (ISO 8601; UTC unless it gives a zone)',
      parseMoment,
    )
    .option('--logs', 'print a pod’s log, across restarts and rotated files')
    .option('--all', 'as text, fold nothing')
    .addOption(formatOption('text', 'json', 'yaml'))
    .action(
      async (
        runPath: string,
        target: string | undefined,
        apart: string | undefined,
        options: ObjectOptions,
      ) => {
        const [kind, name = apart] = target?.split(/\/(.*)/s) ?? [];
        const { namespace, cluster, at, logs } = options;
        if (kind === '' || name === '')
          throw new InputError(`Write "${target}" as KIND or KIND/NAME.`);
        if (logs && !(name && /^po(?:ds?)?$/i.test(kind!)))
          throw new InputError('--logs needs one pod, as in pod/web-0.');
        await withRun(runPath, options, async (run, unread) => {
          warnOfUnread(unread);
          const request = { kind, name, namespace, cluster, at };
          if (!logs) return printObjects(await run.object(request), request, options);
          printLog(
            await run.podLog({ name: name!, namespace, cluster, offset: 0, limit: Infinity }),
            options,
          );
        });
      },
    );
}

function parseMoment(text: string): Instant {
  const time = parseInstant(text);
  if (time === null) throw new InvalidArgumentError('Write it as 2026-03-10T09:30:00Z.');
  return time;
}

function printObjects(
  reply: ObjectReply,
  request: ObjectRequest,
  { format, all }: ObjectOptions,
): void {
  const { objects, overviews } = reply;
  const isList = request.kind !== undefined && request.name === undefined;
  if (format === 'json') printJson(objectsJson(reply));
  else if (objects.length + overviews.length === 0) warn(nothingFound(request));
  else if (format === 'yaml')
    printYaml(request.name === undefined ? [objectsJson(reply)] : states(objects, request));
  else if (isList) printText(listText(guard(objects)));
  else process.stdout.write(objectsText(guard(reply), { ...terminalStyle(), all }));
}

function nothingFound({ kind, name, namespace, at }: ObjectRequest): string {
  if (kind === undefined) return 'The run shows no node, operator or unwell object.';
  const where = `${namespace ? ` in ${namespace}` : ''}${at !== undefined && !name ? ` at ${toIso(at)}` : ''}`;
  return `The run shows no ${kind}${name ? ` named ${name}` : ''}${where}.`;
}

function states(objects: ObjectSummary[], { at }: ObjectRequest): object[] {
  const known = objects.flatMap(({ detail }) => (detail?.state ? [detail.state] : []));
  if (known.length === 0)
    warn(
      `The run holds no body of ${describeSubject(objects[0]!)}${at === undefined ? '' : ` at ${toIso(at)}`}.`,
    );
  return known;
}

/** Masked as data, since masking the text would take a Secret's keys with its values. */
function printYaml(documents: object[]): void {
  const texts = documents.map((data) =>
    dump(guard(data), { lineWidth: -1, noArrayIndent: true, noRefs: true, skipInvalid: true }),
  );
  process.stdout.write(texts.join('---\n'));
}

function listText(objects: ObjectSummary[]): string {
  const days = new Set(
    objects.flatMap(({ created, deleted }) =>
      [created, deleted].flatMap((time) => toIso(time)?.slice(0, 10) ?? []),
    ),
  );
  const moment = (time: Instant | null): string =>
    time === null ? '' : days.size > 1 ? `${toIso(time).slice(0, 19)}Z` : formatClock(time);
  const rows = objects.map((object): Record<string, string> => ({
    ...{
      CLUSTER: object.cluster,
      NAMESPACE: object.namespace ?? '',
      NAME: object.name,
      ...object.columns,
    },
  }));
  const titles = [...new Set(rows.flatMap(Object.keys)), 'CREATED', 'DELETED', 'FINDINGS'];
  objects.forEach(({ created, deleted, findings }, at) =>
    Object.assign(rows[at]!, {
      CREATED: moment(created),
      DELETED: moment(deleted),
      FINDINGS: findings.join(),
    }),
  );
  const shown = titles.filter((title) => rows.some((row) => row[title]));
  return formatTable(
    shown,
    rows.map((row) => shown.map((title) => row[title] || '-')),
  );
}

function printLog({ total, lines }: PodLog, { format }: ObjectOptions): void {
  const log = { total, lines: lines.map((line) => ({ ...line, time: toIso(line.time) })) };
  if (format === 'json') return printJson(log);
  if (format === 'yaml') return printYaml([log]);
  if (total === 0) return warn('The run holds no log of that pod.');
  printText(podLogLines({ total, lines }).join('\n'));
}
