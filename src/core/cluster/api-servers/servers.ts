import { groupBy, stringAt } from '../../model/collections';
import type { Job } from '../../model/files';
import { isSameNode } from '../../model/node-names';
import type { FullRecord } from '../../model/records';
import { agree } from '../../model/subjects';
import { parentFolder } from '../../model/text';
import type { ClusterObjects } from '../cluster';
import { oncePerRun, type OpenRun } from '../once';
import { assumedDelay, type Delay, statedDelay } from './delay';
import { type Downtime, followProcess } from './downtimes';
import { serverEvents } from './events';
import { FLAG_PHRASES, readFlags, type ServerFlag } from './flags';
import { sameServer, type ServerId } from './identity';
import { type Mark, MARK_PHRASES, type ProcessStep, readMarks, readProcessSteps } from './marks';
import {
  type Shutdown,
  shutdownFromEvent,
  shutdownFromMarks,
  splitByShutdown,
  wasSentDuring,
} from './shutdowns';

/** One API server over the whole run, through all of its processes. */
export interface ApiServer extends ServerId {
  /** Where systemd runs it. */
  unit: string | null;
  flags: ServerFlag[];
  /** A line from each of its starts. */
  starts: FullRecord[];
  shutdowns: Shutdown[];
  downtimes: Downtime[];
  /** Serving certificates that it loaded while running. */
  reloads: ProcessStep['record'][];
}

type Sign = Mark | ProcessStep | ServerFlag;

export const API_SERVER_PHRASES = [...MARK_PHRASES, ...FLAG_PHRASES];

const isMark = (sign: Sign): sign is Mark => 'phase' in sign;
const isStep = (sign: Sign): sign is ProcessStep => 'step' in sign;
const isFlag = (sign: Sign): sign is ServerFlag => 'value' in sign;

export const findApiServers = oncePerRun(async (run: OpenRun & { job: Job }) => {
  const { store, cluster } = run;
  const signs = await Promise.all([readMarks(store), readProcessSteps(store), readFlags(store)]);
  const found = await Promise.all(
    Array.from(groupBy(identify(signs.flat()), serverKey).values(), async (own) => {
      const [groups, flags] = [splitByShutdown(own.filter(isMark)), own.filter(isFlag)];
      const delays = groups.map((marks) => statedDelay(marks, flags));
      return { id: await withNode(cluster, own), steps: own.filter(isStep), flags, groups, delays };
    }),
  );
  const unstatedDelay = async (id: ServerId, marks: Mark[]): Promise<Delay> => {
    const peers = found.filter(
      (other) => other.id.program === id.program && agree(other.id.cluster, id.cluster),
    );
    const sec = peers.flatMap(({ delays }) => delays).find(Boolean)?.sec;
    return sec === undefined ? assumedDelay(run, id, marks) : { sec, source: 'other-shutdown' };
  };

  const servers: ApiServer[] = [];
  const add = (
    id: ServerId,
    shutdowns: Shutdown[],
    steps: ProcessStep[] = [],
    flags: ServerFlag[] = [],
  ): void => {
    const unit = steps.find(({ record }) => record.unit?.endsWith('.service'))?.record.unit ?? null;
    const flagged = flags.filter(({ name }) => name === 'etcd-servers');
    const started = flagged.length > 0 ? flagged : steps.filter(({ step }) => step === 'serving');
    const starts = started.map(({ record }) => record);
    servers.push({
      ...id,
      unit,
      flags,
      starts,
      shutdowns,
      ...followProcess(store, steps, shutdowns),
    });
  };
  for (const { id, steps, flags, groups, delays } of found) {
    const shutdowns = groups.map(async (marks, at) =>
      shutdownFromMarks(id, marks, delays[at] ?? (await unstatedDelay(id, marks))),
    );
    add(id, await Promise.all(shutdowns), steps, flags);
  }
  for (const event of await serverEvents(store, ['LateConnections'])) {
    const all = servers.flatMap(({ shutdowns }) => shutdowns);
    const during = all.findLast((shutdown) => wasSentDuring(shutdown, event));
    if (during) {
      during.lateEvent ??= event;
      continue;
    }
    const shutdown = shutdownFromEvent(event, await unstatedDelay(event.server, []));
    const known = servers.find((server) => sameServer(server, event.server));
    if (known) known.shutdowns.push(shutdown);
    else add(event.server, [shutdown]);
  }
  return servers;
});

export interface RunWithServers extends OpenRun {
  cluster: OpenRun['cluster'] & { apiServers(job: Job): Promise<ApiServer[]> };
  job: Job;
}

/** The shutdowns of all servers, in time order. */
export async function allShutdowns({ cluster, job }: RunWithServers): Promise<Shutdown[]> {
  const servers = await cluster.apiServers(job);
  return servers.flatMap(({ shutdowns }) => shutdowns).sort((a, b) => a.start - b.start);
}

/** Logs that name no host are one server's if they lie in one folder. */
function serverKey(sign: Sign): string {
  const { cluster, program, node, pod } = sign.server;
  const log = !isMark(sign) ? sign.record.file : sign.from === 'log' ? sign.file : '';
  return `${cluster}/${program}/${pod ?? node ?? parentFolder(log)}`;
}

/** Gives every sign its server's fullest name, and a nameless log that of the marks it repeats. */
function identify(signs: readonly Sign[]): Sign[] {
  const isNamed = ({ server }: Sign): boolean => !!(server.node ?? server.pod);
  const byKey = [
    ...groupBy(signs.filter(isNamed), (sign) => `${serverKey(sign)}/${sign.server.node}`).values(),
  ];
  const ids = byKey.map(([first]) => first!.server);
  const named = byKey.flatMap((own) => {
    const server = complete(own[0]!.server, ids);
    return own.map((sign) => ({ ...sign, server }));
  });
  const nameless = groupBy(
    signs.filter((sign) => !isNamed(sign)),
    serverKey,
  );
  const adopted = [...nameless.values()].flatMap((own) => {
    const marks = own.filter(isMark);
    const twins = named.filter((other) => isMark(other) && marks.some((m) => isTwin(m, other)));
    if (new Set(twins.map(serverKey)).size !== 1) return own;
    return own.map((sign) => ({ ...sign, server: twins[0]!.server }));
  });
  return [...named, ...adopted];
}

/** Fills in the cluster and the node's full name, where the other names allow only one. */
function complete(id: ServerId, all: readonly ServerId[]): ServerId {
  const alike = all.filter(
    ({ cluster, node, pod }) =>
      agree(cluster, id.cluster) && (isSameNode(node, id.node) || (!!pod && pod === id.pod)),
  );
  const only = (values: string[]): string | undefined =>
    new Set(values).size === 1 ? values[0] : undefined;
  const fuller = alike.flatMap(({ node }) =>
    id.node && node && node.length > id.node.length ? node : [],
  );
  return {
    ...id,
    cluster: only(alike.flatMap(({ cluster }) => cluster || [])) ?? '',
    node: only(fuller) ?? id.node,
  };
}

function isTwin(a: Mark, b: Mark): boolean {
  const sameKind = a.server.program === b.server.program && a.phase === b.phase;
  return sameKind && agree(a.server.cluster, b.server.cluster) && Math.abs(a.time - b.time) < 1000;
}

/** A Deployment's pod calls itself by its own name, so only the Pod object may tell its node. */
async function withNode(cluster: ClusterObjects, signs: Sign[]): Promise<ServerId> {
  const id = (signs.find(({ server }) => server.node) ?? signs[0]!).server;
  if (id.node || !id.pod) return id;
  const pod = (await cluster.bearers('Pod', id.pod)).find((each) =>
    agree(each.cluster, id.cluster),
  );
  return { ...id, node: stringAt((await pod?.snapshot())?.body, 'spec', 'nodeName') ?? null };
}
