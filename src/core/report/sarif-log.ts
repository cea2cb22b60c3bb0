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
}

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** A SARIF 2.1.0 log of one run. Write it with `JSON.stringify`, which drops what is undefined. */
export function sarifLog(rules: readonly SarifRule[], results: readonly SarifResult[]): object {
  const driver = {
    name: 'Inquest',
    version,
    rules: rules.map(({ id, summary }) => ({ id, shortDescription: { text: summary } })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results: results.map(toResult) }],
  };
}

function toResult(result: SarifResult): object {
  return {
    ruleId: result.rule,
    level: LEVELS[result.severity],
    message: { text: result.message },
    locations: result.locations.map(toLocation),
    relatedLocations: result.related?.map((place, id) => ({ id, ...toLocation(place) })),
    partialFingerprints: result.fingerprint ? { 'inquest/v1': result.fingerprint } : undefined,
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

function toRegion({ line, column, endLine, endColumn }: SarifPlace): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function toUri(file: string): string {
  return file.startsWith('file:') ? file : file.split('/').map(encodeURIComponent).join('/');
}
