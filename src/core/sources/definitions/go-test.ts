import path from 'node:path';
import { groupBy } from '../../model/collections';
import {
  type Checkout,
  commonEnding,
  onlyBest,
  withoutCopies,
  pathParts,
  toPlace,
} from '../checkout';
import { readSource, type SourceFile } from '../checkout';
import { goOutlines } from '../go/outline';
import { callArguments, callAround, calleeName, declaredIn, keyAndValue } from '../go/syntax';
import { STRING_TYPES, stringValue } from '../go/syntax';
import { fillHoles, HOLE, toTemplate, withConstants } from '../go/templates';
import { listChildren, listDescendants, nodeRange, readSyntax, type SyntaxNode } from '../parser';
import { citedLines, type Definition, type Finder, type Sought } from './definition';

const GO_TEST = /^(?:(\S+)\.)??((?:Test|Fuzz|Example|Benchmark)\w*)(?:\/(\S*))?$/;
const NAME_FIELD = /name|desc|title|case|scenario|label|about|summary/i;

export function isGoTest({ name }: Sought): boolean {
  return name.length < 2000 && GO_TEST.test(name);
}

/** A subtest whose name is not in the source is placed on the nearest test above it that is. */
export const findGoTests: Finder = async (checkout, tests) => {
  const declaring = new Map<string, SourceFile[]>();
  for (const source of checkout.files) {
    if (!source.file.endsWith('_test.go')) continue;
    for (const name of new Set((await goOutlines.get(source)).testFunctions)) {
      declaring.set(name, [...(declaring.get(name) ?? []), source]);
    }
  }
  const targets = tests.flatMap((test) => parseTarget(checkout, declaring, test) ?? []);
  const found = new Map<Sought, Definition>();
  for (const [source, inFile] of groupBy(targets, (target) => target.source)) {
    await readSyntax('go', readSource(source), (root) => {
      for (const target of inFile) {
        const definition = define(root, target);
        if (definition) found.set(target.test, definition);
      }
    });
  }
  return found;
};

interface Target {
  test: Sought;
  source: SourceFile;
  kind: 'function' | 'method';
  name: string;
  subtests: string;
}

function parseTarget(
  checkout: Checkout,
  declaring: Map<string, SourceFile[]>,
  test: Sought,
): Target | undefined {
  const [, prefix, name = '', subtests = ''] = GO_TEST.exec(test.name) ?? [];
  const importPath = prefix ?? test.classname ?? (test.suite?.includes('/') ? test.suite : '');
  const scoreMatch = (candidate: SourceFile): number => {
    const agreement = packageAgreement(checkout, candidate, importPath);
    return agreement && agreement * 2 + Math.min(1, citedLines(checkout, test, candidate).length);
  };
  const candidates = (declaring.get(name) ?? []).filter((candidate) => scoreMatch(candidate) > 0);
  const source = onlyBest(
    withoutCopies(candidates, (candidate) => candidate),
    scoreMatch,
  );
  if (!source) return undefined;
  // A testify suite's subtests are its methods.
  const [method = '', ...below] = subtests.split('/');
  const inPackage = (declaring.get(`.${method}`) ?? []).filter(
    ({ root, file }) => root === source.root && path.dirname(file) === path.dirname(source.file),
  );
  const suiteFile = onlyBest(inPackage, ({ file }) => (file === source.file ? 2 : 1));
  return suiteFile
    ? { test, source: suiteFile, kind: 'method', name: method, subtests: below.join('/') }
    : { test, source, kind: 'function', name, subtests };
}

/** 0 when the file cannot be in the package that the report names. */
function packageAgreement(checkout: Checkout, source: SourceFile, importPath: string): number {
  if (importPath === '' || importPath === 'command-line-arguments') return 1;
  const folder = pathParts(source.file).slice(0, -1);
  const wanted = pathParts(importPath);
  for (let depth = folder.length; depth >= 0; depth--) {
    const file = [...folder.slice(0, depth), 'go.mod'].join('/');
    const module = checkout.named('go.mod').find((m) => m.root === source.root && m.file === file);
    const name = module && /^module\s+"?([^\s"]+)/m.exec(readSource(module))?.[1];
    if (!name) continue;
    const own = [...pathParts(name), ...folder.slice(depth)];
    const shared = commonEnding(own, wanted);
    // A fork has another module name, but the same folders below it.
    return shared >= Math.min(wanted.length, Math.max(1, folder.length - depth)) ? shared : 0;
  }
  return folder.length === 0 ? 1 : commonEnding(folder, wanted);
}

function define(
  root: SyntaxNode,
  { source, kind, name, subtests }: Target,
): Definition | undefined {
  const declarations = listChildren(root).filter(
    (node) => node.type === `${kind}_declaration` && node.childForFieldName('name')?.text === name,
  );
  const [declaration] = declarations;
  if (!declaration || declarations.length > 1) return undefined;
  let title = declaration.childForFieldName('name') ?? declaration;
  let body = declaration;
  // Go numbers the repeats of a name.
  for (let rest = subtests.replace(/#\d\d+(?=\/|$)/g, ''); rest !== '';) {
    const step = findRun(body, rest, title) ?? findRow(root, body, rest);
    if (!step) break;
    title = step.title;
    body = step.body;
    rest = rest.slice(step.length + 1);
  }
  return { place: toPlace(source, nodeRange(title)), body: nodeRange(body) };
}

interface Step {
  title: SyntaxNode;
  body: SyntaxNode;
  /** How much of the name it accounts for. A title may hold slashes of its own. */
  length: number;
}

function findRun(scope: SyntaxNode, rest: string, parent: SyntaxNode): Step | undefined {
  const runs = listDescendants(scope, 'call_expression').filter(
    (call) => calleeName(call) === 'Run',
  );
  const steps = runs.flatMap((body) => {
    const [title, run] = callArguments(body);
    if (!title || !run || title.id === parent.id) return [];
    const pieces = asReported(withConstants(toTemplate(title))).split(HOLE);
    const known = pieces.join('').length;
    const name = listOpenings(rest).find((opening) => fillHoles(pieces, opening));
    if (name === undefined || (pieces.length > 1 && known < 3)) return [];
    return [{ title, body, length: name.length, known }];
  });
  const isOuter = ({ body }: Step): boolean =>
    !steps.some(
      (other) => other.body.startIndex < body.startIndex && other.body.endIndex > body.endIndex,
    );
  return onlyBest(steps.filter(isOuter), ({ known }) => known);
}

/** A row of a table, in the test or in a variable of its file that it uses. */
function findRow(root: SyntaxNode, scope: SyntaxNode, rest: string): Step | undefined {
  const tables = listDescendants(scope, 'range_clause').flatMap(
    (clause) => declaredIn(root, clause.childForFieldName('right')?.text ?? '') ?? [],
  );
  const openings = new Set(listOpenings(rest));
  const steps = [scope, ...tables]
    .flatMap((node) => listDescendants(node, ...STRING_TYPES))
    .flatMap((title) => {
      const name = asReported(stringValue(title.text));
      return openings.has(name) ? [{ title, body: scope, length: name.length }] : [];
    });
  return onlyBest(steps, ({ title, length }) => {
    const likelihood = likelihoodAsName(title);
    return likelihood && length * 4 + likelihood;
  });
}

function likelihoodAsName(literal: SyntaxNode): number {
  const element = literal.parent;
  if (element?.type !== 'literal_element' || callAround(literal)) return 0;
  const holder = element.parent;
  if (holder?.type !== 'keyed_element') return holder?.firstNamedChild?.id === element.id ? 2 : 1;
  const [key] = keyAndValue(holder);
  return key === literal.text || NAME_FIELD.test(key) ? 3 : 1;
}

function asReported(title: string): string {
  return title.replace(/\s/g, '_');
}

/** `a`, `a/b`, `a/b/c`. */
function listOpenings(name: string): string[] {
  return name.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}
