import { stripVTControlCharacters } from 'node:util';
import { stringAt } from './collections';
import { inert } from './masking/inert';
import type { KnownValues } from './masking/known-values';
import { findLogins } from './masking/logins';
import { MASK, maskSpans, type Span } from './masking/mask';
import { findNamedValues } from './masking/named-values';
import { maskSecretBodies } from './masking/secret-bodies';
import { isSecretValue, rateName } from './masking/sensitive-names';
import { findTokens } from './masking/tokens';

const SHORTEST_SECRET = 6;
/** Deeper than any real object, and far short of the stack's limit. */
const MAX_DEPTH = 200;
/** A word under one of these steers the product, even if it is also someone's password. */
const ENUMERATED = /^(?:id|rule|kind|status|severity|source|level|outcome|format|group|tone)$/;
/** Texts that held no secret. Objects repeat their images, paths and scripts many times over. */
const harmless = new Set<string>();
const MOST_HARMLESS = 10_000;
const LONGEST_HARMLESS = 8192;

/**
 * All that leaves the product passes through here, as text or as plain data. Credentials are
 * masked, and what is left can drive neither a terminal nor a CI system.
 */
export function guard<Data>(data: Data): Data {
  return maskData(data, (text) => inert(maskSecrets(text)));
}

/** Replaces private keys, tokens and passwords in text from a run. */
export function maskSecrets(text: string, known?: KnownValues): string {
  if (text.length < SHORTEST_SECRET || (!known && harmless.has(text))) return text;
  // Colour codes may stand between a name and its value.
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  const rest = maskSecretBodies(plain);
  const masked = maskSpans(rest, findSecrets(rest).concat(known?.find(rest) ?? []));
  if (masked !== plain) return masked;
  if (harmless.size === MOST_HARMLESS) harmless.clear();
  if (text.length <= LONGEST_HARMLESS) harmless.add(text);
  return text;
}

/** The same for parsed data, where keys tell too. */
export function maskSecretsIn<Data>(data: Data, known?: KnownValues): Data {
  return maskData(data, (text, key) =>
    ENUMERATED.test(key) && /^[a-z-]+$/.test(text) ? text : maskSecrets(text, known),
  );
}

/** The credentials that their shape or their place gives away. */
export function findSecrets(text: string): Span[] {
  return findTokens(text).concat(findLogins(text), findNamedValues(text));
}

function maskData<Data>(data: Data, maskText: (text: string, key: string) => string): Data {
  const mask = (value: unknown, key: string, depth: number): unknown => {
    if (typeof value === 'string') return maskText(value, key);
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    if (depth > MAX_DEPTH) return MASK;
    if (Array.isArray(value)) {
      return value.map((item, index) =>
        followsSecretFlag(value[index - 1], item) ? MASK : mask(item, key, depth + 1),
      );
    }
    const object: Record<string, unknown> = { ...value };
    for (const [name, item] of Object.entries(value)) {
      // A finding's facts name Secrets and keys, and never hold one.
      const isSecret = key !== 'facts' && holdsSecret(value as typeof object, name, item, key);
      object[name] = isSecret ? MASK : mask(item, name, depth + 1);
      // A position must still lead to its file.
      if (name === 'file' && typeof object.line === 'number' && typeof item === 'string') {
        if (String(object.file).includes(MASK)) object.file = inert(item);
      }
    }
    return object;
  };
  return mask(data, '', 0) as Data;
}

/** In a container's `args`, a flag and its value are two items. */
function followsSecretFlag(flag: unknown, item: unknown): boolean {
  if (typeof flag !== 'string' || typeof item !== 'string' || item.startsWith('-')) return false;
  return /^--?[\w.-]+$/.test(flag) && isCredential(flag, item);
}

function holdsSecret(
  object: Record<string, unknown>,
  key: string,
  item: unknown,
  parentKey: string,
): boolean {
  const path = typeof object.path === 'string' ? object.path.slice(-100) : '';
  switch (key) {
    case 'requestObject':
    case 'responseObject':
      return (
        stringAt(object, 'objectRef', 'resource') === 'secrets' &&
        stringAt(item, 'kind') !== 'Status'
      );
    case 'data':
    case 'stringData':
      return object.kind === 'Secret' && !isMaskedMap(item);
    case 'items':
      return object.kind === 'SecretList';
    case 'value':
      return isCredential(stringAt(object, 'name') ?? (path || parentKey), item);
    case 'from':
    case 'to':
      return isCredential(/(?:\w+\.(?=key$))?[^.]*$/.exec(path)![0], item);
    default:
      return isCredential(key, item);
  }
}

/** The keys of a Secret tell a reader which one is missing. */
function isMaskedMap(data: unknown): boolean {
  return typeof data === 'object' && Object.values(data ?? {}).every((value) => value === MASK);
}

function isCredential(name: string, value: unknown): boolean {
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  const sensitivity = name.length <= 253 && rateName(name);
  if (!sensitivity || (sensitivity.hasSuffix && /[/ -]/.test(name))) return false;
  if (typeof value === 'number') return sensitivity.holds === 'credential' && value > 999;
  return isSecretValue(sensitivity, value);
}
