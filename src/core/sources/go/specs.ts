import type { TextRange } from '../../model/places';
import { FileCache } from '../checkout';
import { listAncestors, listChildren, listDescendants, nodeRange, readSyntax } from '../parser';
import type { SyntaxNode } from '../parser';
import { withoutSpecBodies } from './spec-bodies';
import { callArguments, callAround, calleeName, keyAndValue } from './syntax';
import { STRING_TYPES, stringValue } from './syntax';
import { HOLE, toTemplate } from './templates';

/** A Ginkgo spec, or a scenario that a runner of the project's own reports by its `Name`. */
export interface Spec {
  /** The template of the containers' titles. It opens with a hole inside a helper. */
  context: string;
  title: string;
  /** The function or variable that holds it, where no top-level container does. */
  helper: string | null;
  range: TextRange;
  body: TextRange;
}

export interface SpecFile {
  specs: Spec[];
  /** Each container's template, with the names that its body mentions. */
  containers: { template: string; mentions: Set<string> }[];
  /** The file's other strings, which name the rows of its tables. */
  strings: { text: string; range: TextRange }[];
}

const LEAF = /^[FPX]?(?:It|Specify|Entry)$|[a-z]It$/;
const CONTAINER = /Describe|^[FPX]?(?:Context|When)$|^[A-Z]\w*(?<!With|From|New)Context$/;
const BODY = /^(?:func_literal|identifier|call_expression|selector_expression)$/;

export const specFiles = new FileCache((text) =>
  readSyntax('go', withoutSpecBodies(text), (root) => structuredClone(readSpecs(root))),
);

function readSpecs(root: SyntaxNode): SpecFile {
  const file: SpecFile = { specs: [], containers: [], strings: [] };
  const titles = new Map<number, string>();
  const titleNodes = new Set<number>();
  // Calls come outermost first, so a spec's containers already have their titles.
  for (const call of listDescendants(root, 'call_expression')) {
    const callee = calleeName(call);
    const isLeaf = LEAF.test(callee);
    if (!isLeaf && !CONTAINER.test(callee)) continue;
    const isEntry = callee.endsWith('Entry');
    const values = isEntry ? callArguments(call).slice(0, 1) : unwrapped(callArguments(call));
    const [first] = values;
    if (!first || (!isEntry && !values.slice(1).some(({ type }) => BODY.test(type)))) continue;
    const title = readTitle(values);
    for (const value of values) titleNodes.add(value.id);
    const { context, helper, table } = findEnclosing(call, titles);
    if (isLeaf) {
      const body = nodeRange((isEntry && table) || call);
      file.specs.push({ context, title, helper, range: nodeRange(first), body });
    } else {
      titles.set(call.id, title);
      const mentions = new Set(call.text.match(/\b\w+(?=\(|\.\.\.|,?\s*\))/g));
      file.containers.push({ template: `${context} ${title}`, mentions });
    }
  }
  const scenarios = root.text.includes('Scenario{') ? scenariosIn(root) : [];
  for (const scenario of scenarios) file.specs.push(scenario);
  if (file.specs.length === 0) return file;
  for (const literal of listDescendants(root, ...STRING_TYPES)) {
    if (titleNodes.has(literal.id)) continue;
    file.strings.push({ text: stringValue(literal.text), range: nodeRange(literal) });
  }
  return file;
}

/** `Describe(SIG("title", func() {...}))` passes its arguments through a decorator. */
function unwrapped(values: SyntaxNode[]): SyntaxNode[] {
  const [only] = values;
  return values.length === 1 && only?.type === 'call_expression' ? callArguments(only) : values;
}

/** Kubernetes' wrappers take any number of texts among their labels. */
function readTitle([first, ...others]: SyntaxNode[]): string {
  const texts = others
    .filter(({ type, text }) => /string_literal|binary/.test(type) || text.startsWith('fmt.'))
    .map((value) => toTemplate(value));
  const isLabel = /^(?:\w+\.With\w+\(|(?:node)?feature\.|(?:\w+\.)?Label\()/.test(
    first?.text ?? '',
  );
  return [isLabel ? '' : toTemplate(first), ...texts].join(' ');
}

function findEnclosing(
  call: SyntaxNode,
  titles: Map<number, string>,
): { context: string; helper: string | null; table: SyntaxNode | undefined } {
  const parts: string[] = [];
  let helper: string | null = null;
  let table: SyntaxNode | undefined;
  for (const above of listAncestors(call)) {
    const title = titles.get(above.id);
    if (title !== undefined) {
      parts.unshift(title);
      table ??= above;
    } else if (above.type === 'func_literal') {
      const owner = callAround(above);
      const container = owner && !titles.has(owner.id) ? callAround(owner) : owner;
      // A closure can be called from any container, and a table adds its entry's title.
      const isBody = container && titles.has(container.id) && !/Table/.test(calleeName(container));
      if (!isBody) parts.unshift(HOLE);
    } else if (/^(?:function_declaration|method_declaration|var_spec)$/.test(above.type)) {
      const name = above.childForFieldName('name')?.text ?? '_';
      if (/^(?:_|init|Test.*)$/.test(name)) continue;
      helper = name;
      parts.unshift(HOLE);
    }
  }
  return { context: parts.join(' '), helper, table };
}

function scenariosIn(root: SyntaxNode): Spec[] {
  return listDescendants(root, 'composite_literal').flatMap((literal) => {
    if (!literal.childForFieldName('type')?.text.endsWith('Scenario')) return [];
    const fields = listChildren(literal.childForFieldName('body')).map(keyAndValue);
    const name = fields.find(([key]) => key === 'Name')?.[1];
    if (!name) return [];
    const title = toTemplate(name);
    return [{ context: '', title, helper: null, range: nodeRange(name), body: nodeRange(literal) }];
  });
}
