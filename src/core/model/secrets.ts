import { stringAt } from './collections';
import { MASK } from './masking/mask';
import { isCredential, maskNamedValues } from './masking/named-values';
import { maskSecretBodies } from './masking/secret-bodies';
import { maskTokens } from './masking/tokens';

const SHORTEST_SECRET = 8;
/** Deeper than any real object, and far short of the stack's limit. */
const MAX_DEPTH = 200;

/** Replaces private keys, tokens and passwords in text from a run. */
export function maskSecrets(text: string): string {
  if (text.length < SHORTEST_SECRET) return text;
  return maskNamedValues(maskTokens(maskSecretBodies(text)));
}

/** The same for parsed data, where Secret bodies are also removed. */
export function maskSecretsIn<Data>(data: Data): Data {
  return maskValue(data, 0) as Data;
}

function maskValue(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return maskSecrets(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return MASK;
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      followsSecretFlag(value[index - 1], item) ? MASK : maskValue(item, depth + 1),
    );
  }
  const object: Record<string, unknown> = { ...value };
  for (const [key, item] of Object.entries(value)) {
    // A position must still lead to its file.
    if (key === 'file' && typeof object.line === 'number') continue;
    object[key] = holdsSecret(object, key, item) ? MASK : maskValue(item, depth + 1);
  }
  return object;
}

/** In a container's `args`, a flag and its value are two items. */
function followsSecretFlag(flag: unknown, item: unknown): boolean {
  if (typeof flag !== 'string' || typeof item !== 'string' || item.startsWith('-')) return false;
  return /^--[\w-]+$/.test(flag) && isCredential(flag, item);
}

function holdsSecret(object: Record<string, unknown>, key: string, item: unknown): boolean {
  switch (key) {
    case 'requestObject':
    case 'responseObject':
      return (
        stringAt(object, 'objectRef', 'resource') === 'secrets' &&
        stringAt(item, 'kind') !== 'Status'
      );
    case 'data':
    case 'stringData':
      return object.kind === 'Secret';
    case 'items':
      return object.kind === 'SecretList';
    case 'value':
      return typeof item === 'string' && isCredential(stringAt(object, 'name') ?? '', item);
    default:
      return typeof item === 'string' && isCredential(key, item);
  }
}
