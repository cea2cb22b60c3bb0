import { stringAt, valueAt } from '../../model/collections';

export { listAt, numberAt, stringsAt } from '../../model/collections';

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
