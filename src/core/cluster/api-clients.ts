import type { FullRecord, Instant } from '../model/records';
import type { Store } from '../store/store';
import { oncePerRun } from './once';

/** A client's report that it could not use the Kubernetes API. */
export interface ApiError {
  cause: 'api-unreachable' | 'certificate';
  /** Host and port, as the client wrote them. */
  target: string;
  /** `connection refused`, or what completes "the certificate ...". */
  problem: string;
}

/** A bare `/api/v1` is not enough: Prometheus and many others serve one. */
export const API_PATH = String.raw`/(?:apis(?:/[\w.-]{1,253}/v\d|/?(?:[?"]|:?$))|api/?\?timeout=|api/v1/(?:namespaces|nodes|pods|services|endpoints|events|secrets|configmaps|persistentvolume|serviceaccounts|replicationcontrollers))`;
/** Probes, webhooks and aggregated APIs fail in the same words, on the same ports and paths. */
export const OTHER_TARGET =
  /\bprobe (?:failed|error)|probeType=|calling webhook|conversion webhook|failing or missing response|trying to reach service|dialing backend/i;
export const BAD_CERTIFICATE_PHRASE = 'remote error: tls: bad certificate';

const MAX_LENGTH = 4000;
const DIAL =
  /dial tcp[46]? (\S{1,260}:\d+): (?:(?:connect|getsockopt): )?(connection refused|i\/o timeout|no route to host|network is unreachable)/;
const KUBECTL_REFUSED = /The connection to the server (\S{1,260}) was refused/;
const PYTHON_REFUSED =
  /ConnectionPool\(host='(\S{1,260})', port=(\d+)\): Max retries exceeded with url: (\S{1,200}).{0,400}Connection refused/;
const X509 = /x509: ((?:certificate|cannot validate) [^"\\\n]{1,600})/;
const URL = /https?:\/\/([^\s/"\\]{1,260})([^\s"\\]{0,200})/g;
const IS_API_PATH = new RegExp(`^${API_PATH}`);
/** The first address of a service range is the API's. */
const API_SERVICE = /^(?:\d+\.\d+\.\d+\.1|\[[\da-f:]+::1\]|kubernetes\.default[\w.]*):443$/;

export function readApiError(message: string): ApiError | null {
  const text = message.slice(0, MAX_LENGTH);
  const refused = { cause: 'api-unreachable', problem: 'connection refused' } as const;
  const server = KUBECTL_REFUSED.exec(text)?.[1];
  // kubectl falls back to port 8080 when it has no kubeconfig.
  if (server && !server.endsWith(':8080')) return { ...refused, target: server };
  const [, name, port, url = ''] = PYTHON_REFUSED.exec(text) ?? [];
  if (name && isApi(`${name}:${port}`, url)) return { ...refused, target: `${name}:${port}` };

  const dial = DIAL.exec(text);
  const error = dial ?? X509.exec(text);
  if (!error || OTHER_TARGET.test(text)) return null;
  const before = text.slice(0, error.index);
  const [, host, path = ''] = Array.from(before.matchAll(URL)).at(-1) ?? [];
  const target = dial?.[1] ?? host ?? '';
  if (!/connect to the server/.test(before) && !isApi(host ?? target, path)) return null;
  return dial
    ? { cause: 'api-unreachable', target, problem: dial[2]! }
    : { cause: 'certificate', target, problem: certificateProblem(error[1]!) };
}

function isApi(host: string, path: string): boolean {
  return /:1?6443$/.test(host) || API_SERVICE.test(host) || IS_API_PATH.test(path);
}

function certificateProblem(text: string): string {
  const missing = /(?:, not|cannot validate certificate for) ([\w.:-]*\w)/.exec(text)?.[1];
  if (missing) return `did not cover ${missing}`;
  if (text.includes('expired')) return 'had expired or was not yet valid';
  return text.includes('unknown authority') ? 'came from an unknown authority' : 'was not valid';
}

/** An API server's note that the client at `address` rejected its certificate. */
export type Rejection = FullRecord & { time: Instant; address: string | undefined };

export const certificateRejections = oncePerRun(async ({ store }: { store: Store }) => {
  const ids = await store.select({ source: ['log', 'journal'], phrases: [BAD_CERTIFICATE_PHRASE] });
  const own = ids.filter((id) => {
    const { container, unit, file } = store.row(id);
    return container ? container === 'kube-apiserver' : (unit ?? file).includes('kube-apiserver');
  });
  return (await store.read(own)).flatMap((record): Rejection[] => {
    const address = /error from \[?(\S{1,60}?)\]?:\d+: /.exec(record.message)?.[1];
    return record.time === null ? [] : [{ ...record, time: record.time, address }];
  });
});
