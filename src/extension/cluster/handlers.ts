import { displayName, objectHistory } from '../../core';
import type { Handlers } from '../../core/model/channel';
import type { OpenRun, Services } from '../api';
import { openSource } from '../shell';
import { compareRevisions, openPodLog, openRevision } from './documents';
import { goToObject } from './go-to-object';
import type { ClusterRequests } from './protocol';

export function clusterHandlers(
  services: Services,
  run: () => OpenRun,
  onTitle: (title: string) => void,
): Handlers<{ requests: ClusterRequests; events: Record<never, never> }> {
  return {
    async object({ address, all }, signal) {
      const page = await run().engine.objectPage(address, signal);
      onTitle(`${address.kind} ${address.name}`);
      if (!page) return null;
      const maker = page.object.detail!.madeBy;
      return {
        ...page,
        maker: maker && displayName({ name: maker.test }),
        history: objectHistory(page.object, page, all),
      };
    },
    objectLinks: (request, signal) => run().engine.objectLinks(request, signal),
    findingLanes: (request, signal) => run().engine.findingLanes(request, signal),
    showObject: (address) => services.workbench.showObject(run(), address),
    findObject: ({ text }) => goToObject(services, run(), text),
    openRevision: ({ address, revision }) => openRevision(run(), address, revision),
    compareRevisions: ({ address, older, newer }) => compareRevisions(run(), address, older, newer),
    openPodLog: (address) => openPodLog(run(), address),
    async openTestNamed({ name }) {
      const { triage, engine, request } = run();
      const test = triage?.tests.find((each) => displayName(each) === name);
      if (!test) throw new Error('The run has no such test.');
      const { sourceRoots = [] } = request;
      const source =
        test.source ?? (await engine.locateTests({ sourceRoots, testIds: [test.id] }))[test.id];
      await (source ? openSource(source) : services.runs.reveal(run(), test));
    },
  };
}
