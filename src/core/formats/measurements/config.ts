import { listAt, stringAt, valueAt } from '../../model/collections';
import { parseGoDuration } from '../../model/time';
import { readOpening } from '../documents/syntax/opening';
import { parseYaml } from '../documents/syntax/yaml';
import type { Format } from '../format';
import { loadTestDocuments, type ConfiguredMeasurement } from './documents';
import { lineCounter, readWholeText } from './whole-text';

const GENERATED = /^automanagednamespaces:|^ +deleteautomanagednamespaces:/im;
const METHOD_LINE = /^[ -]*method: *(\S+)/gim;
const TOP_LEVEL_KEY = /^[a-z][A-Za-z]*:(?:\s|$)/;

/** `generatedConfig_<test>.yaml`: the test as it ran, rendered and flat. */
export const loadTestFormat: Format = {
  name: 'load-test',
  recognises(head) {
    const opening = readOpening(head);
    if (opening?.syntax !== 'yaml' || !/^steps:/im.test(opening.text)) return false;
    if (/generatedConfig_[^/]*$/.test(head.path)) return true;
    return GENERATED.test(opening.text) && !opening.text.includes('{{');
  },
  async read(input, sink) {
    const text = withoutStrayLines(await readWholeText(input));
    const config = lowerKeys(parseUpToCut(text));
    if (config === undefined) return sink.problem('The load test’s config is not valid YAML.');
    const lineAt = lineCounter(text);
    const methodLines = Array.from(text.matchAll(METHOD_LINE), (match) => ({
      method: match[1],
      line: lineAt(match.index),
    }));
    let next = 0;
    const findLine = (method: string): number => {
      const found = methodLines.findIndex((each, at) => at >= next && each.method === method);
      if (found >= 0) next = found + 1;
      return methodLines[found]?.line ?? 1;
    };
    const measurements = listAt(config, 'steps').flatMap((step, index) =>
      listAt(step, 'measurements').map((each) => readMeasurement(each, index + 1, findLine)),
    );
    sink.countItems(measurements.length);
    sink.document(loadTestDocuments, 1, {
      name: stringAt(config, 'name') ?? '',
      namespacePrefix: stringAt(config, 'namespace', 'prefix') ?? null,
      prefixLine: lineCounter(text)(text.search(/^ +prefix:/m)),
      measurements,
    });
  },
};

function readMeasurement(
  data: unknown,
  step: number,
  findLine: (method: string) => number,
): ConfiguredMeasurement {
  const param = (name: string): string => {
    const value = valueAt(data, 'params', name);
    return typeof value === 'object' || value === undefined ? '' : `${value as string}`;
  };
  const method = stringAt(data, 'method') ?? '';
  return {
    line: findLine(method),
    step,
    method,
    identifier: stringAt(data, 'identifier') ?? '',
    action: param('action') || null,
    summaryName: param('summaryname') || null,
    enforced: param('enableviolations') === 'true',
    allowedSlowCalls: Number(param('allowedslowcalls')) || 0,
    singleResourceThresholdSec: parseGoDuration(param('singleresourcethreshold')),
    customThresholds: customThresholds(param('customthresholds')),
  };
}

/** The parameter is a string that holds more YAML. */
function customThresholds(yaml: string): ConfiguredMeasurement['customThresholds'] {
  return listAt(lowerKeys(tryParse(yaml))).flatMap((entry) => {
    const label = (name: string): string => stringAt(entry, name) ?? '';
    const thresholdSec = parseGoDuration(label('threshold'));
    if (thresholdSec === null) return [];
    const [resource, subresource] = [label('resource'), label('subresource')];
    return [{ resource, subresource, verb: label('verb'), scope: label('scope'), thresholdSec }];
  });
}

/** Blanks prompts and banners, which keeps every line's number. */
function withoutStrayLines(text: string): string {
  const isData = (line: string): boolean => /^(?: |- )/.test(line) || TOP_LEVEL_KEY.test(line);
  return text
    .split(/\r?\n/)
    .map((line) => (isData(line) ? line : ''))
    .join('\n');
}

function parseUpToCut(text: string): unknown {
  return tryParse(text) ?? tryParse(text.slice(0, text.trimEnd().lastIndexOf('\n')));
}

function tryParse(yaml: string): unknown {
  try {
    return parseYaml(yaml);
  } catch {
    return undefined;
  }
}

/** Releases differ in the case of keys. */
function lowerKeys(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(lowerKeys);
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key.toLowerCase(), lowerKeys(value)]),
  );
}
