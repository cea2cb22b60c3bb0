import { groupBy } from '../model/collections';
import { nodeTroubles, type Overview } from '../model/objects';
import { describeSubject } from '../model/subjects';
import { formatCount, joinWords, plural } from '../model/text';
import type { MarkdownText } from './markdown-text';
import type { Page } from './page';

const NAMED_COPIES = 3;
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
          const others =
            copies.length > NAMED_COPIES
              ? plural(copies.length, 'other namespace')
              : joinWords(copies.map(({ namespace }) => namespace ?? ''));
          const elsewhere = copies.length > 0 ? `, and the same in ${others}` : '';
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

/** Each node and operator, the unwell first. */
export function addMembers(page: Page, { nodes, operators }: Overview, limit: number): void {
  const lists = {
    Nodes: nodes.map((node) => ({
      cells: [node.name, node.roles.join(), node.version],
      ...{ troubles: nodeTroubles(node), well: node.status },
    })),
    Operators: operators.map(({ name, version, problems }) => ({
      ...{ cells: [name, version], troubles: problems, well: 'well' },
    })),
  };
  for (const [title, rows] of Object.entries(lists)) {
    if (rows.length === 0) continue;
    page.heading(title);
    rows.sort((a, b) => Number(!a.troubles[0]) - Number(!b.troubles[0]));
    const widths = rows[0]!.cells.map((_, at) =>
      rows.reduce((widest, { cells }) => Math.max(widest, cells[at]?.length ?? 0), 1),
    );
    page.list(rows, limit, '  ', ({ cells, troubles, well }) => {
      const padded = cells.map((cell, at) => (cell || '-').padEnd(widths[at]!));
      page.add(
        `  ${padded.join('  ')}  `,
        troubles.join(', ') || well,
        troubles[0] ? 'yellow' : undefined,
      );
    });
  }
}

export function overviewMarkdown(overview: Overview, text: MarkdownText): string {
  const items = overviewParts(overview).map(
    ({ title, tally }) => `- ${title}: ${text.prose(tally)}`,
  );
  return `**${text.prose(overviewTitle(overview))}**\n\n${items.join('\n')}`;
}
