import { nodeOfFolder } from '../log/origin';

/** Who wrote an audit log. Its lines do not say, so the path has to. */
export interface Origin {
  node: string | undefined;
  server: string;
}

const SERVERS = ['kube-apiserver', 'openshift-apiserver', 'oauth-apiserver', 'oauth-server'];
const SERVER_ALIASES = new Map([
  ['openshift-oauth-apiserver', 'oauth-apiserver'],
  ['oauth-openshift', 'oauth-server'],
]);
/** `master-0-audit.log`, `master-0-audit-2025-02-07T10-11-21.793.log.gz`, `…audit.log-20190102-1546444805.gz`. */
const PREFIXED_NAME =
  /^(.+)-audit(?:-\d{4}-?\d\d-?\d\d[\dT.:-]*)?\.(?:log|jsonl?)(?:[.-][\w.-]*)?$/;
const HOST_NAME = /^[a-z0-9][a-z0-9.-]{0,252}$/;
/** A bare `audit.log` may be saved anywhere, so its folder has to be named like a host. */
const HOST_FOLDER =
  /(?:^|-)(?:master|control-?plane\d*|minion|worker\d*)(?:$|[-.\d])|^(?:ip(?:-\d+){4}|node-?\w?\d*$|cp-?\d|aks-)|\.(?:internal|local)$/;
/** Folders that lie between a host's folder and its audit log. */
const PLAIN_FOLDER = /^(?:audit(?:[-_]?logs?)?|logs?|var|kubernetes|apiserver|kube-audit)$/;
const NOT_A_HOST = /^(?:kube|k8s|kubernetes|apiserver|api|artifacts|etcd|monitoring)$/;

export function auditOrigin(path: string): Origin {
  const folders = path.split(/[/!]/);
  const name = folders.pop() ?? '';
  const prefix = PREFIXED_NAME.exec(name)?.[1];
  const server =
    serverNamed(prefix) ?? gatheredServer(folders) ?? nearestServer([...folders, name]);
  return {
    node: nodeOfPrefix(prefix) ?? nodeOfFolder(path) ?? hostFolder(folders),
    server: server ?? 'kube-apiserver',
  };
}

export function isHostName(text: string): boolean {
  return HOST_NAME.test(text);
}

function nodeOfPrefix(prefix = ''): string | undefined {
  const host = prefix.replace(/-kube-apiserver$/, '');
  return isHostName(host) && !serverNamed(host) && !NOT_A_HOST.test(host) ? host : undefined;
}

function hostFolder(folders: string[]): string | undefined {
  const folder = folders.findLast((name) => !PLAIN_FOLDER.test(name) && !serverNamed(name)) ?? '';
  return isHostName(folder) && HOST_FOLDER.test(folder) ? folder : undefined;
}

function serverNamed(name = ''): string | undefined {
  return SERVERS.includes(name) ? name : SERVER_ALIASES.get(name);
}

/** must-gather's `audit_logs/<server>/` also holds servers that are not API servers. */
function gatheredServer(folders: string[]): string | undefined {
  const folder = folders.at(-1) ?? '';
  return folders.at(-2) === 'audit_logs' && ['etcd', 'monitoring'].includes(folder)
    ? folder
    : undefined;
}

/** HyperShift keeps audit lines under a pod's name, such as `openshift-apiserver-6d9c-x2x8v`. */
function nearestServer(parts: string[]): string | undefined {
  const names = [...SERVER_ALIASES.keys(), ...SERVERS];
  for (const word of parts.flatMap((part) => part.split('_')).reverse()) {
    const name = names.find((known) => word === known || word.startsWith(`${known}-`));
    if (name) return serverNamed(name);
  }
  return undefined;
}
