import { closest, distance } from 'fastest-levenshtein';
import { LineCounter, isMap, isNode, isScalar, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { SEVERITIES, type Severity } from '../model/findings';
import type { TextRange } from '../model/places';
import { faultOfQuery } from '../store/query/parse';

/** A failure that a team has met before. */
export interface Signature {
  name: string;
  query: string;
  minCount?: number;
  severity?: Severity;
  owner?: string;
  link?: string;
  advice?: string;
}

export interface SignatureProblem extends TextRange {
  message: string;
  /** An error costs the signature or the file; a warning costs one key. */
  severity: 'error' | 'warning';
}

export interface SignatureFile {
  signatures: (Signature & { line: number })[];
  problems: SignatureProblem[];
}

type Report = (node: unknown, message: string, severity?: SignatureProblem['severity']) => void;

const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.trim() !== '';
/** What each key's value must be, or nothing if it is that. */
const CHECKS: Record<keyof Signature, (value: unknown) => string | false> = {
  name: (value) => !isText(value) && 'text',
  query: (value) => !isText(value) && 'text; quote a number, or a query that holds ": "',
  minCount: (value) => !(Number.isInteger(value) && Number(value) > 0) && 'a whole number above 0',
  severity: (value) => !SEVERITIES.some((each) => each === value) && 'error, warning or info',
  owner: (value) => !isText(value) && 'text',
  link: (value) => !isText(value) && 'text',
  advice: (value) => !isText(value) && 'text',
};

/** Never throws. A signature that is wrong costs only itself. */
export function parseSignatures(text: string): SignatureFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    lineCounter,
    prettyErrors: false,
  });
  const file: SignatureFile = { signatures: [], problems: [] };
  const locateNode = ([from = 0, to = 0]: readonly number[]): TextRange => {
    const start = lineCounter.linePos(from);
    const end = lineCounter.linePos(to);
    return { line: start.line, column: start.col, endLine: end.line, endColumn: end.col };
  };
  const rangeOfNode = (node: unknown): TextRange => locateNode((isNode(node) && node.range) || []);
  const report: Report = (node, message, severity = 'error') =>
    void file.problems.push({ ...rangeOfNode(node), message, severity });

  const [broken] = document.errors;
  if (broken) {
    const message = `Not valid YAML, so no signature is used: ${broken.message}.`;
    file.problems.push({ ...locateNode(broken.pos), message, severity: 'error' });
    return file;
  }
  const names = new Set<string>();
  for (const entry of listEntries(document.contents, report)) {
    if (!isMap(entry)) {
      report(entry, 'A signature needs a "name" and a "query".');
      continue;
    }
    const signature = readSignature(entry, report);
    if (!signature) continue;
    if (names.has(signature.name)) {
      report(entry.get('name', true), `Another signature is already named "${signature.name}".`);
    } else file.signatures.push({ ...signature, line: rangeOfNode(entry).line });
    names.add(signature.name);
  }
  return file;
}

function listEntries(root: unknown, report: Report): unknown[] {
  if (root === null || (isScalar(root) && root.value === null)) return [];
  if (!isMap(root)) {
    report(root, 'The file must hold "version: 1" and a "signatures" list.');
    return [];
  }
  const version = root.get('version');
  if (version === undefined) report(root.items[0]?.key, 'Add "version: 1".', 'warning');
  else if (String(version) !== '1') {
    const advice = Number(version) > 1 ? 'Update Inquest to use it' : 'Write "version: 1"';
    report(root.get('version', true), `This Inquest reads only version 1 of this file. ${advice}.`);
    return [];
  }
  reportUnknownKeys(root, ['version', 'signatures'], report);
  const list = root.get('signatures');
  if (isSeq(list)) return list.items;
  if (list != null) report(root.get('signatures', true), '"signatures" must be a list.');
  return [];
}

function readSignature(entry: YAMLMap, report: Report): Signature | null {
  reportUnknownKeys(entry, Object.keys(CHECKS), report);
  const values: Record<string, unknown> = {};
  let valid = true;
  const reject = (node: unknown, message: string): void => {
    report(node, message);
    valid = false;
  };
  for (const [key, check] of Object.entries(CHECKS)) {
    const value = entry.get(key);
    if (value == null) {
      const required = key === 'name' || key === 'query';
      if (required) reject(entry.items[0]?.key ?? entry, `This signature has no "${key}".`);
    } else if (check(value)) reject(entry.get(key, true), `"${key}" must be ${check(value)}.`);
    else values[key] = value;
  }
  const fault = isText(values.query) && faultOfQuery(values.query)?.message;
  if (fault) reject(entry.get('query', true), `Bad query: ${fault}`);
  return valid ? (values as unknown as Signature) : null;
}

function reportUnknownKeys(map: YAMLMap, known: string[], report: Report): void {
  for (const { key } of map.items) {
    const name = String(isScalar(key) ? key.value : key);
    if (known.includes(name)) continue;
    const nearest = closest(name, known);
    const hint =
      distance(name, nearest) <= 2 ? `Did you mean "${nearest}"?` : `Known: ${known.join(', ')}.`;
    report(key, `Unknown key "${name}" is ignored. ${hint}`, 'warning');
  }
}
