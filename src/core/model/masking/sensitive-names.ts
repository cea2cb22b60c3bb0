import { LRUCache } from 'lru-cache';

/** What a name says of the value that is assigned to it. */
export interface Sensitivity {
  /**
   * `credential`: a secret whatever it looks like. `secret`: that, or the name of a Secret.
   * `long`: a secret if it is one long word. `maybe`: a secret only if it looks like one.
   */
  holds: 'credential' | 'secret' | 'long' | 'maybe';
  /** More words follow the telling one, as in `PASSWORD_DB` but also in `token-refresher`. */
  hasSuffix: boolean;
}

/** Every sensitive name holds one of these. */
export const NAME_CLUE =
  /pass|pw|secret|token|key|cred|auth|pat(?![a-z])|psk|salt|pepper|pin(?![a-z])|otp|cookie|session|sas|principal|dockerc|assertion|jwt|bearer|n_?str|client_content/gi;

const matchingAny = (words: string): RegExp =>
  new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`);

const CREDENTIAL = matchingAny(String.raw`
  \w*pass(?:words?|wd|phrase|code) \w*pwd (?:db|ssh|store|key|require|admin|root|user|smtp)pass \w*token
  (?:api|access|secret|account|private|auth|app|license)key \w+secret credentials? creds psk
  dockerconfigjson dockercfg masterauth j?sessionid`);
/** These are also ordinary words, so they count only at the end of a longer name. */
const LAST_WORD = matchingAny('pass pw pat auth salt pepper pin otp cookie sas');
const NOT_A_CREDENTIAL = matchingAny(
  'first second last tests? must should proxy version next page no',
);
const SECRET_KEY = matchingAny(`
  api access secret account private certificate subscription storage signing encryption master
  license licence shared session client app application auth ssh deploy admin service hmac jwt
  primary secondary functions unseal root tls aes gpg activation registration integration`);
const PLAIN_KEY = matchingAny(`
  public pub topology label annotation taint toleration cache partition sort foreign map object
  config idempotency routing lock host selector missing duplicate unknown invalid`);
const NAMES_A_SECRET = matchingAny(`
  pull tls cert certs certificate ca existing serving kubeconfig credentials? source target missing`);
/** After the telling word, these say that the value is about a credential and is not one. */
const ABOUT = matchingAny(`
  names? namespaces? refs? files? filename paths? dir directory ur[il] endpoint address host port
  ids? uid arn type kind mode method provider source store class version format algorithm size
  length len min max count total limit ttl timeout seconds duration lifetime age period interval
  expir.* time at policy enabled? disabled? required status state error reason result issuer
  audiences? scopes? user username header field prefix selector labels? annotations? volume mount
  projection reviews? requests? controller manager operator server service plugin config helper
  cache usage usages stdin prompt authentication rotation sync syncs env var from`);
const FILE_OR_HOST = /\.(?:go|py|js|ts|java|rs|sh|ya?ml|json|txt|log|crt|io|com)\.?$/;

/** The same few names come in every record. */
const recent = new LRUCache<string, { sensitivity: Sensitivity | null }>({
  max: 2000,
  memoMethod: (name) => ({ sensitivity: classify(name) }),
});

export function rateName(name: string): Sensitivity | null {
  return name.search(NAME_CLUE) < 0 ? null : recent.memo(name).sensitivity;
}

function classify(name: string): Sensitivity | null {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase());
  if (!words || FILE_OR_HOST.test(name)) return null;
  const isVariable = /^[A-Z\d]*_[A-Z\d_]+$|^(?:KEY|AUTH|SECRET)$/.test(name);
  for (let at = words.length - 1; at >= 0; at--) {
    const holds = meaningAt(words, at, isVariable);
    if (holds) return { holds, hasSuffix: !/^(?:|data|value)$/.test(words.slice(at + 1).join()) };
    // SERVICE_PRINCIPAL_FILE_CONTENT is not the name of a file.
    if (ABOUT.test(words[at]!) && !/^contents?$/.test(words[at + 1] ?? '')) return null;
  }
  return null;
}

function meaningAt(words: string[], at: number, isVariable: boolean): Sensitivity['holds'] | null {
  const [before = '', word = '', after = ''] = [words[at - 1], words[at], words[at + 1]];
  if (word === 'secret') {
    if (NAMES_A_SECRET.test(before)) return 'maybe';
    return isVariable || /^(?:client|token|api|app|jwt|shared)$/.test(before)
      ? 'credential'
      : 'secret';
  }
  if (word === 'key') {
    if (SECRET_KEY.test(before)) return 'credential';
    if (PLAIN_KEY.test(before)) return null;
    if (after !== '') return after === 'data' ? 'credential' : null;
    return isVariable ? 'credential' : 'maybe';
  }
  if (CREDENTIAL.test(word))
    return /^(?:no|next|page|continue)$/.test(before) ? null : 'credential';
  if (/^(?:api|access|auth)(?:keys|tokens)$/.test(`${before}${word}`)) return 'credential';
  // Vault's AppRole logs in with one.
  if (before === 'secret' && word === 'id') return 'long';
  if (/^conn(?:ection)?$/.test(before) && /^str(?:ing)?$/.test(word) && after === '') return 'long';
  if (word === 'assertion') return before === 'client' ? 'credential' : null;
  if (word === 'principal' || word === 'client')
    return words.at(-1) === 'content' ? 'credential' : null;
  if (after !== '') return null;
  if (/^(?:jwt|bearer|tokens)$/.test(word)) return 'long';
  if (!LAST_WORD.test(word)) return word === 'session' ? 'maybe' : null;
  if (before === '' && !isVariable) return /^(?:pass|pw)$/.test(word) ? 'secret' : 'long';
  return NOT_A_CREDENTIAL.test(before) ? null : 'credential';
}

/** Stands for a value, or says that there is none. */
const PLACEHOLDER =
  /^(?:(?:true|false)(?: .*)?|<set|yes|no|null|nil|none|undefined|\*+|%[svq]|\$[A-Z_]+|\$\{[\w.]+\}|\$?\{\{.*|\$\(.*|<[a-z][\w' -]*>(?:\s.*)?|\\?\[redacted.*|\d+ bytes)$/is;
const FILE_PATH = /^(?:[.~]{0,2}\/[a-z.][a-z\d_.-]*\/[\w./-]+|\/[a-z]+)$/;
const OBJECT_NAME = /^(?![\da-f]{24,}$)[a-z\d][a-z\d.-]*(?:[/:][a-z\d][a-z\d.-]*)*$/;
const SECRET_NAME =
  /^[a-z][a-z\d-]*\/[a-z]|-(?:tls|certs?|ca|kubeconfig|config|creds|credentials)$/;

/** Whether a value that is plainly assigned to such a name is a credential. */
export function isSecretValue({ holds }: Sensitivity, value: string): boolean {
  if (value === '' || PLACEHOLDER.test(value) || FILE_PATH.test(value)) return false;
  // A URL or a list of settings has its own secret masked, and stays readable.
  if (holds === 'long') return /^(?!.*(?::\/\/|=.*;))[^\s(]{12,}$/.test(value);
  if (holds === 'maybe') return value.length >= 12 && looksGenerated(value);
  return holds === 'credential' || !(OBJECT_NAME.test(value) && SECRET_NAME.test(value));
}

/** Neither a word, a number, a time, a place nor the name of an object. */
export function looksGenerated(value: string): boolean {
  if (value.length < 6 || /\s|:\/\/|^[\d.:TZ+-]+[a-z]{0,2}$/.test(value)) return false;
  if (/[./:-]/.test(value) && OBJECT_NAME.test(value)) return false;
  if (/^(?:[\w.-]*\/)?[a-z][a-z.-]*\/[\w./-]+$/.test(value)) return false;
  return /\d|\w[!#$%^*+]|=$/.test(value);
}

export function isObjectName(value: string): boolean {
  return OBJECT_NAME.test(value);
}
