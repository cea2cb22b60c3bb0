import { escapeRegExp } from './text';

/** The titles of origin's monitors of API servers. Two of them are prefixes of others. */
const TITLES = {
  ungraceful: 'kubelet terminates kube-apiserver gracefully',
  ungracefulInLog: 'kubelet terminates kube-apiserver gracefully extended',
  timeout: 'kube-apiserver terminates within graceful termination period',
  late: 'API LBs follow /readyz of kube-apiserver and stop sending requests',
  early: "API LBs follow /readyz of kube-apiserver and don't send request early",
  audited:
    'API LBs follow /readyz of kube-apiserver and stop sending requests before server shutdowns for external clients',
};
const PATTERNS = Object.entries(TITLES).map(([monitor, title]): [Monitor, RegExp] => [
  monitor as Monitor,
  new RegExp(`(?:^|\\] ?)${escapeRegExp(title)}(?: ?\\[|$)`),
]);

/** One of OpenShift's watchers of a whole run. Each reports as a test at the end. */
export type Monitor = keyof typeof TITLES | `disruption of ${string} on ${string}`;
export type MonitorResult = 'pass' | 'flake' | 'fail';

/** What origin's LateConnections monitor made of a run's shutdowns. */
export interface LateConnections {
  result: MonitorResult;
  /** Its older form objects to any Event, and reads no audit log. */
  countsAnyEvent: boolean;
}

export function monitorNamed(name: string): Monitor | undefined {
  const [, backend, connection] = /disruption\/(\S+) (?:\S+ )?connection\/(\S+) /.exec(name) ?? [];
  if (backend) return `disruption of ${backend} on ${connection}`;
  return PATTERNS.find(([, pattern]) => pattern.test(name))?.[0];
}

/** The name that a monitor of API servers reports under. */
export function monitorName(monitor: Monitor): string {
  const title = (TITLES as Partial<Record<Monitor, string>>)[monitor] ?? monitor;
  return `[sig-api-machinery][Feature:APIServer][Late] ${title}`;
}
