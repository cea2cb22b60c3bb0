export type { Downtime } from './downtimes';
export { describeServer, KUBE_APISERVER, sameHost, type ServerId, serverSubject } from './identity';
export { allShutdowns, API_SERVER_PHRASES, type ApiServer, apiServers } from './servers';
export type { Shutdown } from './shutdowns';
