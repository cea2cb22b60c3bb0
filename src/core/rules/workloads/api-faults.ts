/** A client's report that it could not use the Kubernetes API. */
export interface ApiFault {
  cause: 'api-unreachable' | 'certificate';
  /** Host and port, as the client wrote them. */
  target: string;
  /** `connection refused`, or what was wrong with the certificate. */
  problem: string;
}

export const REFUSAL_PHRASES = ['connection refused', 'was refused - did you'];
export const CERTIFICATE_PHRASES = ['x509: certificate', 'x509: cannot validate'];

const MAX_LENGTH = 4000;
const DIAL =
  /dial tcp[46]? (\S{1,260}:\d+): (?:(?:connect|getsockopt): )?(connection refused|i\/o timeout|no route to host|network is unreachable)/;
const KUBECTL_REFUSED = /The connection to the server (\S{1,260}) was refused/;
const X509 = /x509: ((?:certificate|cannot validate) [^"\\\n]{1,600})/;
const URL = /https?:\/\/([^\s/"\\]{1,260})([^\s"\\]{0,200})/g;
/** A bare `/api/v1` is not enough: Prometheus and many others serve one. */
const API_PATH =
  /^\/(?:apis(?:\/[\w.-]+\/v\d|\/?(?:\?|:?$))|api\/?\?timeout=|api\/v1\/(?:namespaces|nodes|pods|services|endpoints|events|secrets|configmaps|persistentvolume|serviceaccounts|replicationcontrollers))/;
const API_PORT = /:1?6443$/;
/** The first address of a service range is the API's. */
const API_SERVICE = /^(?:\d+\.\d+\.\d+\.1|\[[\da-f:]+::1\]|kubernetes\.default[\w.]*):443$/;
/** Probes, webhooks and aggregated APIs fail in the same words, on the same ports and paths. */
const OTHER_TARGET =
  /\bprobe (?:failed|error)|probeType=|calling webhook|conversion webhook|failing or missing response|trying to reach service|dialing backend/i;

export function apiFaultOf(message: string): ApiFault | null {
  const text = message.slice(0, MAX_LENGTH);
  const refused = KUBECTL_REFUSED.exec(text)?.[1];
  // kubectl falls back to port 8080 when it has no kubeconfig.
  if (refused && !refused.endsWith(':8080')) {
    return { cause: 'api-unreachable', target: refused, problem: 'connection refused' };
  }
  const dial = DIAL.exec(text);
  const error = dial ?? X509.exec(text);
  if (!error || OTHER_TARGET.test(text)) return null;
  const before = text.slice(0, error.index);
  const [, host, path = ''] = Array.from(before.matchAll(URL)).at(-1) ?? [];
  const target = dial?.[1] ?? host ?? (/connect to the server/.test(before) ? '' : null);
  if (target === null) return null;
  const isApi =
    target === '' ||
    API_PORT.test(target) ||
    API_PATH.test(path) ||
    (API_SERVICE.test(target) && API_SERVICE.test(host ?? target));
  if (!isApi) return null;
  return dial
    ? { cause: 'api-unreachable', target, problem: dial[2]! }
    : { cause: 'certificate', target, problem: certificateProblem(error[1]!) };
}

/** Completes "the certificate ...". */
function certificateProblem(text: string): string {
  const missing = /(?:, not|cannot validate certificate for) ([\w.:-]*\w)/.exec(text)?.[1];
  if (missing) return `did not cover ${missing}`;
  if (text.includes('expired')) return 'had expired or was not yet valid';
  return text.includes('unknown authority') ? 'came from an unknown authority' : 'was not valid';
}
