import { withoutNoise } from '../../cluster/history/changes';
import type { BrowsingRequests, ObjectPage } from '../../model/browsing';
import type { Position } from '../../model/records';
import type { ObjectAddress } from '../../model/subjects';
import { type AnalysedRun, toAddress } from './context';
import { describeObject } from './detail';
import { drawObject } from './lanes';
import { findingsNamedBy, summarise } from './summary';

export async function objectPage(
  address: ObjectAddress,
  run: AnalysedRun,
): Promise<ObjectPage | null> {
  const object = await run.cluster.find(address, address.time);
  if (!object) return null;
  const detail = await describeObject(object, await object.snapshot(), run);
  const summary = { ...(await summarise(object, null, run)), detail };
  const bearers = (await run.cluster.bearers(object.kind, object.name)).filter(
    ({ namespace, cluster }) => namespace === object.namespace && cluster === object.cluster,
  );
  const namesakes: ObjectPage['namesakes'] = [];
  for (const bearer of bearers.length > 1 ? bearers : []) {
    const isShown = bearer === object;
    namesakes.push({ address: await toAddress(bearer), ...(await bearer.life()), isShown });
  }
  return {
    object: summary,
    findings: findingsNamedBy([summary], run),
    lanes: await drawObject(object, detail, run),
    namesakes,
  };
}

export async function objectBody(
  { address, at }: { address: ObjectAddress; at: Position },
  { cluster }: AnalysedRun,
): ReturnType<BrowsingRequests['objectBody']> {
  const snapshots = await (await cluster.find(address, address.time))?.snapshots();
  const snapshot = snapshots?.find(({ file, line }) => file === at.file && line === at.line);
  return snapshot ? { body: withoutNoise(snapshot.body), partial: snapshot.partial } : null;
}
