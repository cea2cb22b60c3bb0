import { type Command, InvalidArgumentError } from 'commander';
import { dump } from 'js-yaml';
import { objectsJson, objectsText, podLogLines, whyNoState } from '../../core';
import { InputError } from '../../core/model/errors';
import type { ObjectReply, ObjectRequest, ObjectSummary, PodLog } from '../../core/model/objects';
import type { Instant } from '../../core/model/records';
import type { RunRequests } from '../../core/model/run';
import { guard } from '../../core/model/secrets';
import { describeSubject } from '../../core/model/subjects';
import { joinWords } from '../../core/model/text';
import { formatClock, parseInstant, toIso } from '../../core/model/time';
import { formatOption, printJson, printText, warn } from '../output';
import { warnOfUnread } from '../problems';
import { formatTable } from '../table';
import { terminalStyle } from '../terminal';
import { runCommand, withRun, type RunOptions } from '../with-run';

interface ObjectOptions extends RunOptions, Pick<ObjectRequest, 'namespace' | 'cluster'> {
  at?: string;
  format: 'text' | 'json' | 'yaml';
  all?: boolean;
  logs?: boolean;
  container?: string;
}

const CLOCK = /^\d\d:\d\d/;
const DAY_MS = 86_400_000;
const SUGGESTIONS = 3;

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
      'as it was at this moment: ISO 8601, or a time of the run’s day; UTC unless it gives a zone',
      checkMoment,
    )
    .option('--logs', 'print a pod’s log, across restarts and rotated files')
    .option('-c, --container <name>', 'with --logs, only this container')
    .option('--all', 'as text, fold nothing')
    .addOption(formatOption('text', 'json', 'yaml'))
    .action(showObjects);
}

async function showObjects(
  runPath: string,
  target: string | undefined,
  apart: string | undefined,
  options: ObjectOptions,
): Promise<void> {
  const { cluster, logs } = options;
  const { kind, name, namespace = options.namespace } = parseTarget(target, apart);
  if (logs && !(name && /^po(?:ds?)?$/i.test(kind!)))
    throw new InputError('--logs needs one pod, as in pod/web-0.');
  await withRun(runPath, options, async (run, unread) => {
    warnOfUnread(unread);
    if (logs) {
      const pod = { name: name!, namespace, cluster, container: options.container };
      return printLog(await run.podLog({ ...pod, offset: 0, limit: Infinity }), options);
    }
    const at = options.at === undefined ? undefined : await resolveMoment(options.at, run);
    const request = { kind, name, namespace, cluster, at };
    const reply = await run.object(request);
    if (options.format === 'json') printJson(objectsJson(reply));
    else if (reply.objects.length + reply.overviews.length > 0)
      printObjects(reply, request, options);
    else warn(nothingFound(request) + (await suggestNames(request, run)));
  });
}

/** A name may come with its namespace, as findings write it. */
function parseTarget(target?: string, apart?: string): ObjectRequest {
  if (target === undefined) return {};
  const parts = [target, apart ?? []].flat().join('/').split('/');
  if (parts.includes('') || parts.length > 3 || (apart !== undefined && target.includes('/')))
    throw new InputError('Name one object, as KIND/NAME or KIND/NAMESPACE/NAME, or only a KIND.');
  const [kind, ...rest] = parts;
  return { kind, name: rest.at(-1), namespace: rest.at(-2) };
}

function checkMoment(text: string): string {
  if (parseInstant(CLOCK.test(text) ? `2000-01-01T${text}` : text) === null)
    throw new InvalidArgumentError('Write it as 09:30:00 or 2026-03-10T09:30:00Z.');
  return text;
}

/** A time of day is taken on the day that brings it nearest to the run's end. */
async function resolveMoment(text: string, run: RunRequests): Promise<Instant> {
  if (!CLOCK.test(text)) return parseInstant(text)!;
  const { range } = await run.triage({});
  if (!range) throw new InputError('Nothing in the run tells its day. Give --at a date too.');
  const time = parseInstant(`${toIso(range.to).slice(0, 10)}T${text}`)!;
  const times = [time + DAY_MS, time, time - DAY_MS];
  const offset = (each: Instant): number => Math.max(0, range.from - each, each - range.to);
  return times.reduce((best, each) => (offset(each) < offset(best) ? each : best));
}

async function suggestNames({ kind, name }: ObjectRequest, run: RunRequests): Promise<string> {
  if (name === undefined) return '';
  const { items } = await run.findObjects({ text: `${kind} ${name}`, limit: SUGGESTIONS });
  const names = items.map(({ address }) => describeSubject(address));
  return names.length > 0 ? ` It has ${joinWords(names)}.` : '';
}

function printObjects(
  reply: ObjectReply,
  request: ObjectRequest,
  { format, all }: ObjectOptions,
): void {
  const { objects } = reply;
  const isList = request.kind !== undefined && request.name === undefined;
  if (format === 'yaml')
    printYaml(request.name === undefined ? [objectsJson(reply)] : states(objects, request));
  else if (isList) printText(listText(guard(objects)));
  else process.stdout.write(objectsText(guard(reply), { ...terminalStyle(), all, at: request.at }));
}

function nothingFound({ kind, name, namespace, at }: ObjectRequest): string {
  if (kind === undefined)
    return 'The run shows the state of no node or operator. Give a kind, such as nodes or pods.';
  const where = `${namespace ? ` in ${namespace}` : ''}${at !== undefined && !name ? ` at ${toIso(at)}` : ''}`;
  return `The run shows no ${kind}${name ? ` named ${name}` : ''}${where}.`;
}

function states(objects: ObjectSummary[], { at }: ObjectRequest): object[] {
  const known = objects.flatMap(({ detail }) => (detail?.state ? [detail.state] : []));
  const last = objects.at(-1)!;
  if (known.length === 0) warn(`${describeSubject(last)}: ${whyNoState(last, at)}.`);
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
  // The fullest row knows the order of the columns.
  const fullest = rows.map(Object.keys).sort((a, b) => b.length - a.length);
  const titles = [...new Set(fullest.flat()), 'CREATED', 'DELETED', 'FINDINGS'];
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
