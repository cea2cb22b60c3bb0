import { stringAt, valueAt } from '../../model/collections';

export function numberAt(data: unknown, ...keys: string[]): number | undefined {
  const value = valueAt(data, ...keys);
  return typeof value === 'number' ? value : undefined;
}

export function listAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}

/** The entries of a map whose values are strings. */
export function stringsAt(data: unknown, ...keys: string[]): Record<string, string> {
  const value = valueAt(data, ...keys);
  if (typeof value !== 'object' || value === null) return {};
  return Object.fromEntries(Object.entries(value).filter(([, each]) => typeof each === 'string'));
}

/** Those of `keys` that hold text. */
export function compact<Key extends string>(
  data: unknown,
  keys: readonly Key[],
): Partial<Record<Key, string>> {
  const kept: Partial<Record<Key, string>> = {};
  for (const key of keys) {
    const value = stringAt(data, key);
    if (value !== undefined) kept[key] = value;
  }
  return kept;
}

/** Those of `keys` that are present, whatever they hold. */
export function pick(data: unknown, keys: readonly string[]): Record<string, unknown> {
  const entries = keys.map((key) => [key, valueAt(data, key)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value != null));
}
