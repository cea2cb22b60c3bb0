import { overviewParts } from '../../core';
import type { ObjectGroup, ObjectRow, ObjectScope } from '../../core/model/browsing';
import { kindIcon } from '../../core/model/kind-icons';
import { nodeTroubles, type Overview } from '../../core/model/objects';
import { describeSubject, type ObjectAddress } from '../../core/model/subjects';
import { formatCount, plural } from '../../core/model/text';
import { formatClock } from '../../core/model/time';
import type { OpenRun, Services } from '../api';
import { type Children, icon, listNodes, type PanelNode, severityIcon } from '../panel/node';
import { goToObject } from './go-to-object';

/** With more, what was unwell would push the namespaces out of sight. */
const UNFOLDED = 8;

/** The rows of the Cluster view: the overview, then every object by namespace and kind. */
export class ClusterRows {
  constructor(
    private readonly services: Services,
    private readonly run: OpenRun,
  ) {}

  async roots(limit: number): Promise<Children> {
    const { run } = this;
    const { overviews } = await run.engine.object({});
    const { items } = await run.engine.objectGroups({ by: 'cluster', limit: Infinity });
    if (items.length <= 1) return this.cluster({}, overviews[0], limit);
    return listNodes(items, (group): PanelNode => {
      const cluster = group.name!;
      const overview = overviews.find((each) => each.cluster === cluster);
      return {
        ...this.group(group, cluster || 'Cluster not known', 'server-environment'),
        children: (most) => this.cluster({ cluster }, overview, most),
      };
    })(limit);
  }

  private async cluster(
    scope: ObjectScope,
    overview: Overview | undefined,
    limit: number,
  ): Promise<Children> {
    const head = overview ? this.overview(overview) : [];
    const request = { ...scope, by: 'namespace', limit: limit - head.length } as const;
    const { total, items } = await this.run.engine.objectGroups(request);
    const namespaces = items.map((group): PanelNode => {
      const [label, name] = group.name
        ? [group.name, kindIcon('Namespace')]
        : ['Cluster-wide', 'globe'];
      return {
        ...this.group(group, label, name),
        children: (most) => this.kinds({ ...scope, namespace: group.name }, most),
      };
    });
    const after = total > items.length ? [this.finder('', 'Find a namespace or an object…')] : [];
    return { nodes: [...head, ...namespaces], total: head.length + total, after };
  }

  private async kinds(scope: ObjectScope, limit: number): Promise<Children> {
    const { total, items } = await this.run.engine.objectGroups({ ...scope, by: 'kind', limit });
    const nodes = items.map((group): PanelNode => ({
      ...this.group(group, group.name!, kindIcon(group.name!)),
      children: (most) => this.objects({ ...scope, kind: group.name! }, most),
      expanded: items.length === 1,
    }));
    return { nodes, total };
  }

  private async objects(scope: ObjectScope, limit: number): Promise<Children> {
    const { total, items } = await this.run.engine.objectRows({ ...scope, limit });
    const words = [scope.kind, scope.namespace, ''].filter((word) => word != null).join(' ');
    const after =
      total > items.length ? [this.finder(words, `Find among all ${formatCount(total)}…`)] : [];
    return { nodes: items.map((row) => this.listed(row)), total, after };
  }

  private overview(overview: Overview): PanelNode[] {
    const { cluster, version, platform, nodes, operators, unwell } = overview;
    const part = (kind: string, name: string, facts: unknown[], troubles: string[]): PanelNode =>
      this.object({ kind, namespace: null, name, cluster }, [...troubles, ...facts], troubles[0]);
    const rows: Record<string, PanelNode[]> = {
      Nodes: nodes.map((node) => {
        const troubles = nodeTroubles(node);
        const facts = [troubles.length === 0 && node.status, node.roles.join(', '), node.version];
        return part('Node', node.name, facts, troubles);
      }),
      Operators: operators.map(({ name, version, problems }) =>
        part('ClusterOperator', name, [version], problems),
      ),
      Unwell: unwell.map(({ kind, namespace, name, problem }) =>
        this.object({ kind, namespace, name, cluster }, [kind, problem], problem),
      ),
    };
    const parts = overviewParts(overview).map(({ title, tally, troubles }): PanelNode => {
      const own = rows[title]!.toSorted((a, b) => Number(!a.status) - Number(!b.status));
      return {
        ...{ key: `overview ${title}`, run: this.run },
        label: title === 'Unwell' ? 'Unwell at the end' : title,
        description: title === 'Unwell' ? formatCount(own.length) : tally,
        details: [`${title}: ${tally}`, ...troubles.slice(0, UNFOLDED)],
        icon: troubles.length > 0 ? severityIcon('warning') : icon('pass', 'testing.iconPassed'),
        children: own.length > 0 ? listNodes(own, (row) => row) : undefined,
        expanded: troubles.length > 0 && own.length <= UNFOLDED,
      };
    });
    const about: PanelNode = {
      ...{ key: 'version', run: this.run, icon: icon('server-environment') },
      label: version ?? 'Version not on record',
      description: platform ? `on ${platform}` : undefined,
      details: [version, platform && `Platform: ${platform}`],
    };
    return (version ?? platform) ? [about, ...parts] : parts;
  }

  private group(
    { name, count, troubled, worst }: ObjectGroup,
    label: string,
    plain: string,
  ): PanelNode {
    return {
      ...{ key: `group ${name}`, run: this.run, label, status: worst ?? undefined },
      description:
        troubled > 0
          ? `${formatCount(troubled)} had trouble, of ${formatCount(count)}`
          : plural(count, 'object'),
      details: [label, `${plural(count, 'object')} on record, deleted ones too`],
      icon: worst ? severityIcon(worst) : icon(plain),
    };
  }

  private listed({ address, trouble, status, deleted }: ObjectRow): PanelNode {
    const gone = deleted !== null && `deleted ${formatClock(deleted)}`;
    const row = this.object(address, [status, gone], trouble?.text);
    const plain = icon(kindIcon(address.kind), gone ? 'disabledForeground' : undefined);
    return { ...row, icon: trouble ? severityIcon(trouble.severity) : plain };
  }

  private object(address: ObjectAddress, facts: unknown[], trouble?: string): PanelNode {
    const { run } = this;
    const description = facts.filter(Boolean).join(' · ');
    return {
      ...{ key: `${describeSubject(address)} ${address.group}`, run, label: address.name },
      description,
      details: [
        describeSubject(address),
        description,
        !description.includes(trouble ?? '') && trouble,
      ],
      icon: trouble ? severityIcon('warning') : icon(kindIcon(address.kind)),
      status: trouble && 'unwell',
      open: () => this.services.workbench.showObject(run, address),
    };
  }

  private finder(text: string, label: string): PanelNode {
    const open = (): void => goToObject(this.services, this.run, text);
    return { key: 'find', run: this.run, label, icon: icon('search'), open };
  }
}
