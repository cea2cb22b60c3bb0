import type { Services } from '../api';
import type { Children } from '../panel/node';
import { PanelTree } from '../panel/tree';
import { registerCommands } from '../shell';
import { registerObjectDocuments } from './documents';
import { goToObject } from './go-to-object';
import { ClusterRows } from './rows';

/** The Cluster view, Go to Object, and the documents that show revisions and logs. */
export function registerCluster(services: Services): void {
  const { context, runs } = services;
  const tree: PanelTree = new PanelTree('inquest.cluster', async (limit): Promise<Children> => {
    const run = runs.active;
    tree.view.message = run?.state === 'indexing' ? `Indexing ${run.name}…` : undefined;
    if (run?.state !== 'ready') return { nodes: [], total: 0 };
    const roots = await new ClusterRows(services, run).roots(limit);
    if (roots.total === 0 && run === runs.active)
      tree.view.message = 'The run holds no object dump, audit log, Event or kubectl output.';
    return roots;
  });
  let shown: unknown[] = [];
  function follow(): void {
    const showing = [runs.active, runs.active?.state];
    if (showing.some((part, at) => part !== shown[at])) tree.refresh();
    shown = showing;
  }
  context.subscriptions.push(tree, runs.onDidChange(follow));
  registerObjectDocuments(services);
  registerCommands(services, {
    async goToObject() {
      const run = await runs.pick();
      if (run) goToObject(services, run);
    },
  });
}
