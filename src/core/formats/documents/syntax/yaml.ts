import { CORE_SCHEMA, load } from 'js-yaml';
import { parseBlockYaml } from './block-yaml';

const ALIAS = /[\s,[{]\*[\w-]/;

/** Aliases let a few lines stand for billions of values. */
const MAX_YAML_VALUES = 1_000_000;

/** Parses one document. Timestamps stay strings. Throws if it is invalid or expands too far. */
export function parseYaml(text: string): unknown {
  // Aliases are counted over the whole document.
  if (ALIAS.test(text)) return parseYamlInFull(text);
  try {
    return parseBlockYaml(text.replaceAll('\r\n', '\n'), parseYamlInFull);
  } catch {
    return parseYamlInFull(text);
  }
}

export function parseYamlInFull(text: string): unknown {
  const data = load(text, { schema: CORE_SCHEMA, json: true });
  if (text.includes('*')) refuseLargeExpansion(data, text.length);
  return data;
}

function refuseLargeExpansion(data: unknown, textLength: number): void {
  const pending = [data];
  let budget = MAX_YAML_VALUES + textLength;
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'string') budget -= value.length >> 4;
    else if (typeof value === 'object' && value !== null) {
      for (const child of Object.values(value)) {
        pending.push(child);
        budget--;
      }
    }
    if (budget < 0) throw new RangeError('its YAML aliases expand too far');
  }
}
