import { stringAt, valueAt } from '../../model/collections';
import { findNamedValues } from '../../model/masking/named-values';
import type { Format, Head } from '../format';
import { parseJsonBody } from './body';

const PRIVATE_KEY = /^-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY( BLOCK)?-----\s*$/m;
const PEM_LINE = /^(-----(BEGIN|END) |[\w+/=]+$|[\w-]+: |Bag Attributes|Key Attributes|\s)/;
const YAML_LINE = /^([\w-]+:(\s|$)|[\s#-])/;
const INI_LINE = /^([[#;]|[\w.-]+ *=)/;
const KUBECONFIG_SECRET =
  /^[ -]{1,12}(client-key-data|(id-|access-|refresh-)?token|password): +\S/m;
const SECRET_SETTING = /^(aws_secret_access_key *=|aadClient(Secret|CertPassword):) *\S/m;
const TOKEN_FILE = /^(eyJ[\w-]+\.[\w-]+\.[\w-]+|sha256~[\w-]{43}|PuTTY-User-Key-File-\d:.*)$/s;
/** Of azure.json, service principals, Google service accounts and OAuth clients. */
const SECRET_KEYS = [
  'aadClientSecret',
  'aadClientCertPassword',
  'clientSecret',
  'client_secret',
  'private_key',
  'refresh_token',
  'SecretAccessKey',
];
/** Such files are a bare word or a few settings, so only the name tells. */
const SECRET_NAME =
  /(?:^|[/!])(?:(?:[\w.-]*[-_.])?password|\.?htpasswd|[._]netrc|\.env(?:\.\w+)?|\.git-credentials|\.npmrc|\.pgpass|\.pypirc|\.vault-token|token)$/;
/** These may also hold harmless settings, or a dump of Secrets that rules need. */
const SETTINGS_NAME =
  /(?:\.env|\.tfvars(?:\.json)?|(?:^|[/!._-])(?:creds|credentials?|secrets?|clouds)(?:\.(?:json|ya?ml|ini|toml|conf|properties))?)$/;
/** A shell prompt or a title above the content. */
const BANNER_LINES = 3;

/**
 * A file that is a credential is never indexed. A log that merely prints one is still a log, and
 * the secret is masked where it is shown.
 */
export const credential: Format = {
  name: 'credential',
  recognises: (head) =>
    isNamedAsSecret(head) ||
    isPrivateKey(head) ||
    isSettingsWithSecret(head) ||
    isJsonWithSecret(head),
  read: () => Promise.resolve(),
};

/** A container may be named `reset-password`, and so may its log. */
function isNamedAsSecret({ path, text, complete }: Head): boolean {
  const isSettings = SETTINGS_NAME.test(path);
  if (!complete || !(isSettings || SECRET_NAME.test(path)) || /\d\d:\d\d:\d\d/.test(text))
    return false;
  return SECRET_NAME.test(path) || (!/\bkind"?:/.test(text) && findNamedValues(text).length > 0);
}

function isPrivateKey({ text, complete }: Head): boolean {
  if (complete && TOKEN_FILE.test(text.trim())) return true;
  return text.includes('PRIVATE KEY') && PRIVATE_KEY.test(text) && matchesWhole(text, PEM_LINE);
}

function isSettingsWithSecret({ text }: Head): boolean {
  if (text.includes('\nusers:') && /^(clusters|contexts):|^kind: Config\s/m.test(text)) {
    return KUBECONFIG_SECRET.test(text) && matchesWhole(text, YAML_LINE);
  }
  if (!text.includes('aws_secret_access_key') && !text.includes('aadClient')) return false;
  return (
    SECRET_SETTING.test(text) && (matchesWhole(text, INI_LINE) || matchesWhole(text, YAML_LINE))
  );
}

function isJsonWithSecret(head: Head): boolean {
  const data = parseJsonBody(head);
  if (data === undefined) return false;
  if (SECRET_KEYS.some((key) => stringAt(data, key))) return true;
  if (stringAt(data, 'appId') && stringAt(data, 'password')) return true;
  const registries = Object.values(valueAt(data, 'auths') ?? {});
  if (registries.some((entry) => stringAt(entry, 'auth') ?? stringAt(entry, 'password')))
    return true;
  const users = valueAt(data, 'users');
  return (
    Array.isArray(users) &&
    users.some((entry) =>
      ['client-key-data', 'token', 'password'].some((key) => stringAt(entry, 'user', key)),
    )
  );
}

function matchesWhole(text: string, shape: RegExp): boolean {
  const others = text.split(/\r?\n/).filter((line) => line !== '' && !shape.test(line));
  return others.length <= BANNER_LINES;
}
