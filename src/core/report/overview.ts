import { groupBy } from '../model/collections';
import { nodeTroubles, type Overview } from '../model/objects';
import { describeSubject } from '../model/subjects';
import { formatCount, plural } from '../model/text';
import type { MarkdownText } from './markdown-text';
import type { Page } from './page';

const LEAD = ' '.repeat(13);

/** `3 nodes, all Ready`, and the like. Each comes with what is wrong. */
export function overviewParts({
  nodes,
  operators,
  unwell,
}: Overview): { title: string; tally: string; troubles: string[] }[] {
  const roles = [...groupBy(nodes, (node) => node.roles.join('+') || 'no role')].map(
    ([role, own]) => `${formatCount(own.length)} ${role}`,
  );
  const ready = nodes.filter(({ status }) => status.startsWith('Ready')).length;
  const badOperators = operators.filter(({ problems }) => problems.length > 0);
  const kinds = [...groupBy(unwell, ({ kind }) => kind)].map(
    ([kind, own]) => `${formatCount(own.length)} ${kind}`,
  );
  const parts = [
    nodes.length > 0 && {
      title: 'Nodes',
      tally: `${formatCount(ready)} of ${formatCount(nodes.length)} Ready (${roles.join(', ')})`,
      troubles: nodes
        .filter((node) => nodeTroubles(node).length > 0)
        .map((node) => `${node.name}: ${nodeTroubles(node).join(', ')}`),
    },
    operators.length > 0 && {
      title: 'Operators',
      tally: `${formatCount(operators.length - badOperators.length)} of ${formatCount(operators.length)} available and not degraded`,
      troubles: badOperators.map(({ name, problems }) => `${name}: ${problems.join(', ')}`),
    },
    {
      title: 'Unwell',
      tally:
        unwell.length > 0
          ? `${plural(unwell.length, 'object')} (${kinds.join(', ')})`
          : 'nothing else on record was pending, failing or stuck',
      troubles: Array.from(
        groupBy(unwell, ({ kind, name, problem }) => `${kind} ${name} ${problem}`).values(),
        ([first, ...copies]) => {
          const elsewhere =
            copies.length > 0 ? `, and in ${plural(copies.length, 'other namespace')}` : '';
          return `${describeSubject(first!)}: ${first!.problem}${elsewhere}`;
        },
      ),
    },
  ];
  return parts.filter((part) => part !== false);
}

export function overviewTitle({ cluster, version, platform }: Overview): string {
  const about = [version, platform && `on ${platform}`].filter(Boolean).join(' ');
  return `Cluster${cluster && ` ${cluster}`}${about && `: ${about}`}`;
}

/** `limit` is for each list of troubles. */
export function addOverview(page: Page, overview: Overview, limit: number): void {
  page.heading(overviewTitle(overview));
  for (const { title, tally, troubles } of overviewParts(overview)) {
    page.add(`  ${title}`.padEnd(LEAD.length), tally);
    page.list(troubles, limit, `${LEAD}  `, (text) =>
      page.add(`${LEAD}! `, text, undefined, 'yellow'),
    );
  }
}

export function overviewMarkdown(overview: Overview, text: MarkdownText): string {
  const items = overviewParts(overview).map(
    ({ title, tally }) => `- ${title}: ${text.prose(tally)}`,
  );
  return `**${text.prose(overviewTitle(overview))}**\n\n${items.join('\n')}`;
}
