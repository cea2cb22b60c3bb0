import { createHash } from 'node:crypto';
import { version } from '../../../package.json';
import type { Json, Severity } from '../model/findings';
import type { TextRange } from '../model/places';

/** A place in a file. `file` is relative, with forward slashes, or an absolute `file:` URI. */
export interface SarifPlace extends Partial<TextRange> {
  file: string;
  line: number;
  message?: string;
  /** Set for a file of a run. Any other relative path is in the source tree. */
  base?: 'RUN';
}

export interface SarifResult {
  rule: string;
  severity: Severity;
  message: string;
  locations: SarifPlace[];
  related?: SarifPlace[];
  /** The same for the same result in another log. */
  fingerprint?: string;
  fixes?: { title: string; replacements: (SarifPlace & { newText: string })[] }[];
  properties?: Record<string, Json>;
}

export interface SarifRule {
  id: string;
  summary: string;
  help?: string;
}

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** Code scanning keeps this many results of a log. */
const MAX_RESULTS = 5000;
const MAX_RELATED = 99;

/**
 * A SARIF 2.1.0 log of one run, with all that GitHub's code scanning requires. Write it with
 * `JSON.stringify`, which drops what is undefined.
 */
export function sarifLog(
  rules: readonly SarifRule[],
  results: readonly SarifResult[],
  about?: { runUri: string | undefined; properties: Record<string, Json> },
): object {
  const driver = {
    name: 'Inquest',
    version,
    rules: rules.map(({ id, summary, help = summary }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: help },
      help: { text: help },
    })),
  };
  const seen = new Map<string, number>();
  // Results that share a fingerprint would be one alert.
  const fingerprintFor = ({ fingerprint, rule, locations, message }: SarifResult): string => {
    const key = fingerprint ?? [rule, locations[0]?.file, message].join('\n');
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${createHash('sha1').update(key).digest('hex').slice(0, 16)}:${seen.get(key)}`;
  };
  const run = {
    tool: { driver },
    originalUriBaseIds: about && {
      RUN: { uri: about.runUri, description: { text: 'The folder of the job’s artifacts.' } },
    },
    columnKind: 'utf16CodeUnits',
    results: results.slice(0, MAX_RESULTS).map((each) => toResult(each, fingerprintFor(each))),
    properties: { ...about?.properties, omittedResults: Math.max(0, results.length - MAX_RESULTS) },
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  };
}

function toResult(result: SarifResult, primaryLocationLineHash: string): object {
  return {
    ruleId: result.rule,
    level: LEVELS[result.severity],
    message: { text: result.message },
    locations: result.locations.map(toLocation),
    relatedLocations: result.related
      ?.slice(0, MAX_RELATED)
      .map((place, id) => ({ id, ...toLocation(place) })),
    partialFingerprints: { primaryLocationLineHash, 'inquest/v1': result.fingerprint },
    fixes: result.fixes?.map(({ title, replacements }) => ({
      description: { text: title },
      artifactChanges: [...new Set(replacements.map(({ file }) => file))].map((file) => ({
        artifactLocation: { uri: toUri(file) },
        replacements: replacements
          .filter((each) => each.file === file)
          .map((each) => ({
            deletedRegion: toRegion(each),
            insertedContent: { text: each.newText },
          })),
      })),
    })),
    properties: result.properties,
  };
}

function toLocation(place: SarifPlace): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: toUri(place.file), uriBaseId: place.base },
      region: toRegion(place),
    },
    message: place.message ? { text: place.message } : undefined,
  };
}

/** Code scanning requires all four. A whole line is given by its first character. */
function toRegion({ line, column = 1, endLine = line, endColumn = 2 }: SarifPlace): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function toUri(file: string): string {
  return file.startsWith('file:') ? file : file.split('/').map(encodeURIComponent).join('/');
}
