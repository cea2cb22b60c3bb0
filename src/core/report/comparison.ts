import type { FailureGroup } from '../compare/groups';
import type { Novelty } from '../compare/novelty';
import type { Difference } from '../compare/passing';
import { NO_DIFFERENCE, describeGroups, describeSeen, listSections } from '../compare/wording';
import type { Job } from '../model/files';
import { guard } from '../model/secrets';
import type { Verdict } from '../model/tests';
import { formatCount, plural, shorten } from '../model/text';
import { toIso } from '../model/time';
import type { Anonymize } from './anonymize';
import { cutNotice } from './answer';
import { jobJson } from './json';
import { MarkdownText, bullets, markdownTable, ownCode } from './markdown-text';
import { Page, SEVERITY_INKS, type TextStyle } from './page';

/** The result of `inquest compare`. */
export interface Comparison {
  runs: ComparisonRun[];
  groups: FailureGroup[];
  passing: ComparisonRun | null;
}

export interface ComparisonRun {
  /** As it was given. */
  path: string;
  /** Short, and unlike the other runs' names. */
  name: string;
  /** Null if it could not be read. */
  job: Job | null;
  verdict: Verdict | null;
  /** Why it could not be read. */
  error: string | null;
  difference: Difference | null;
}

const LIMITS = { rows: 10, groups: 30, markdownRows: 5, markdownRuns: 3, jsonRows: 500 };

export function comparisonJson({ runs, groups, passing }: Comparison): object {
  const runJson = ({ path, name, job, error, difference }: ComparisonRun): object => ({
    ...{ path, name, job: job && jobJson(job), error },
    new: difference && differenceJson(difference),
  });
  return {
    runs: runs.map(runJson),
    groups: groups.map(({ signature, rule, title, severity, jobs, platforms, ...group }) => ({
      ...{ signature, rule, title, severity },
      runs: group.sightings.map(({ run }) => run),
      ...{ jobs, platforms, firstSeen: toIso(group.firstSeen), lastSeen: toIso(group.lastSeen) },
    })),
    passing: passing && runJson(passing),
  };
}

function differenceJson({
  tests,
  findings,
  messages,
  events,
  latency,
  caveats,
}: Difference): object {
  const noveltyJson = ({ first, ...rest }: Novelty): object => ({
    ...{ ...rest, message: first.message, file: first.file, line: first.line },
    firstSeen: toIso(first.time),
  });
  return {
    messages: messages.slice(0, LIMITS.jsonRows).map(noveltyJson),
    findings: findings.map(({ id, rule, severity, signature, title }) => ({
      id,
      rule,
      severity,
      signature,
      title,
    })),
    tests: tests.map(({ test: { name, status, reason, file, line }, before }) => ({
      name,
      status,
      reason,
      before,
      file,
      line,
    })),
    events: events.slice(0, LIMITS.jsonRows).map(noveltyJson),
    latency,
    caveats,
  };
}

function cutNotices(runs: ComparisonRun[], passing: ComparisonRun | null): string[] {
  return [...runs, passing].flatMap(
    (run) => (run?.verdict && cutNotice({ verdict: run.verdict })) ?? [],
  );
}

export function comparisonText(comparison: Comparison, style: TextStyle): string {
  const { runs, groups, passing } = guard(comparison);
  const page = new Page(style);
  for (const notice of cutNotices(runs, passing)) page.add('', notice, 'yellow');
  for (const { name, difference } of runs) {
    if (!difference || !passing) continue;
    page.heading(`What ${name} has that ${passing.name} lacks`);
    for (const caveat of difference.caveats) page.add('', caveat, 'yellow');
    const sections = listSections(difference);
    if (sections.length === 0) page.add('', NO_DIFFERENCE);
    for (const { title, rows } of sections) {
      page.heading(`${title} (${formatCount(rows.length)})`);
      page.list(rows, LIMITS.rows, '    ', ({ text, note, severity, at }) => {
        page.add('  • ', shorten(text, 2 * page.room(4) - 20), undefined, SEVERITY_INKS[severity]);
        page.add('    ', at ? `${note} · ${at.file}:${at.line}` : note, 'dim');
      });
    }
  }
  if (runs.length < 2) return page.toString();

  const read = runs.filter(({ job }) => job);
  page.heading(describeGroups(groups, read.length));
  page.list(groups, LIMITS.groups, '', (group) => {
    const { severity, title, sightings, jobs, platforms, signature } = group;
    const fields = {
      Seen: `in ${sightings.length} of ${plural(read.length, 'run')}, ${describeSeen(group)}`,
      Runs: sightings.map(({ run }) => runs[run]!.name).join(', '),
      Jobs: jobs.join(', '),
      Platforms: platforms.join(', '),
      Signature: signature,
    };
    page.gap();
    page.add(`${severity}: `, title, 'bold', SEVERITY_INKS[severity]);
    for (const [name, value] of Object.entries(fields)) page.add(`    ${name}`.padEnd(15), value);
  });
  const failing = new Set(groups.flatMap(({ sightings }) => sightings.map(({ run }) => runs[run])));
  const listNames = (some: ComparisonRun[]): string => some.map(({ name }) => name).join(', ');
  page.gap();
  const others = groups.length > 0 ? read.filter((run) => !failing.has(run)) : [];
  const isUnknown = ({ verdict }: ComparisonRun): boolean => verdict?.outcome === 'unknown';
  page.add('No failure found in: ', listNames(others.filter((run) => !isUnknown(run))));
  page.add('Outcome unknown: ', listNames(others.filter(isUnknown)));
  page.add('Not readable: ', listNames(runs.filter(({ job }) => !job)));
  return page.toString();
}

export function comparisonMarkdown(
  { runs, groups, passing }: Comparison,
  anonymize: Anonymize,
): string {
  const text = new MarkdownText(anonymize);
  const blocks = cutNotices(runs, passing).map((notice) => `> **${text.prose(notice)}**`);
  for (const { name, difference } of runs.slice(0, LIMITS.markdownRuns)) {
    if (!difference || !passing) continue;
    const sections = listSections(difference);
    blocks.push(`### What ${text.code(name)} has that ${text.code(passing.name)} lacks`);
    blocks.push(...difference.caveats, ...(sections.length === 0 ? [NO_DIFFERENCE] : []));
    for (const { title, rows } of sections) {
      blocks.push(
        `**${title}**`,
        bullets(rows, LIMITS.markdownRows, ({ text: said, note, at }) => {
          const place = at ? ` · ${text.code(`${at.file}:${at.line}`, 300)}` : '';
          return `${text.code(said)}  \n  ${text.prose(note)}${place}`;
        }),
      );
    }
  }
  if (runs.length > 1) {
    const read = runs.filter(({ job }) => job).length;
    const rows = groups
      .slice(0, LIMITS.groups)
      .map((group) => [
        `${text.prose(group.title, 150)}<br>${ownCode(group.signature)}`,
        group.severity,
        `${group.sightings.length} of ${read}`,
        describeSeen(group),
        text.prose(group.jobs.join(', '), 150),
        text.prose(group.platforms.join(', '), 60),
      ]);
    blocks.push(`### ${describeGroups(groups, read)}`);
    if (rows.length > 0) {
      blocks.push(
        markdownTable(['Failure', 'Severity', 'Runs', 'Seen', 'Jobs', 'Platforms'], rows),
      );
    }
    if (rows.length < groups.length) blocks.push(`And ${groups.length - rows.length} more.`);
    if (read < runs.length) blocks.push(`${plural(runs.length - read, 'run')} could not be read.`);
  }
  return `${blocks.join('\n\n')}\n`;
}
