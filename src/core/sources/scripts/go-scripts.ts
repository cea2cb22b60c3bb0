import {
  callArguments,
  calleeName,
  findDeclaration,
  STRING_TYPES,
  stringValue,
} from '../go/syntax';
import {
  listAncestors,
  listChildren,
  listDescendants,
  readSyntax,
  type SyntaxNode,
} from '../parser';
import { SHELL_SIGN } from './gate';
import { concat, replace, UNKNOWN, untraced, verbatim, type Extent, type Traced } from './traced';

/** Shell text, and where the declaration that holds it begins. */
export interface EmbeddedScript {
  text: Traced;
  holder: number | null;
  /** The literals that pass through `Sprintf`, where a percent sign must be doubled. */
  formats: Extent[];
}

const ESCAPE = /\\(?:u[\da-f]{4}|.)/gi;
const VERB = /%(?:\[(\d+)\])?[-+# \d.]*([a-zA-Z%])/g;
const MOST_DEPTH = 12;
/** Constants that each repeat the one before could otherwise grow without bound. */
const MOST_STEPS = 2000;

/** Puts each script together from its literals, constants, `+`, `Sprintf` and `strings.Join`. */
export function goScripts(
  source: string,
  constants: ReadonlyMap<string, string>,
): Promise<EmbeddedScript[]> {
  return readSyntax('go', source, (root) => {
    const literals = listDescendants(root, ...STRING_TYPES).filter(({ text }) =>
      SHELL_SIGN.test(text),
    );
    const wholes = new Map<number, SyntaxNode>();
    const grow = (part: SyntaxNode): void => {
      const whole = wholeAround(part);
      if (wholes.has(whole.id)) return;
      wholes.set(whole.id, whole);
      const name = nameGivenTo(whole);
      if (name)
        findUses(name, whole, root, source)
          .filter((use) => wholeAround(use).id !== use.id)
          .forEach(grow);
    };
    literals.forEach(grow);

    const built = [...wholes.values()].map((node) => {
      const builder = new StringBuilder(root, source, constants);
      return { node, builder, text: builder.evaluate(node, 0) };
    });
    const isPart = ({ id }: SyntaxNode): boolean =>
      built.some(({ node, builder }) => node.id !== id && builder.used.has(id));
    return built
      .filter(({ node }) => !isPart(node))
      .map(({ node, builder, text }) => ({
        text,
        holder: listAncestors(node).at(-2)?.startIndex ?? null,
        formats: builder.formats,
      }));
  });
}

/** The largest expression that builds one string, or one list of commands, around a part. */
function wholeAround(part: SyntaxNode): SyntaxNode {
  const { parent } = part;
  const outer = parent?.parent;
  if (!parent || !outer) return part;
  if (parent.type === 'parenthesized_expression' || isSum(parent)) return wholeAround(parent);
  if (parent.type === 'argument_list' && /^(?:Sprintf|Join|TrimSpace)$/.test(calleeName(outer)))
    return wholeAround(outer);
  const list = parent.type === 'literal_element' ? outer.parent : null;
  return list && isStringList(list) ? wholeAround(list) : part;
}

/** Found in the text, since listing a large file's identifiers takes far longer. */
function findUses(name: string, value: SyntaxNode, root: SyntaxNode, source: string): SyntaxNode[] {
  if (!/^\w+$/.test(name)) return [];
  const { startIndex, endIndex } =
    listAncestors(value).find(({ type }) => type === 'block') ?? root;
  return [...source.slice(startIndex, endIndex).matchAll(new RegExp(`\\b${name}\\b`, 'g'))]
    .map(({ index }) =>
      root.descendantForIndex(startIndex + index, startIndex + index + name.length),
    )
    .filter((node): node is SyntaxNode => node?.type === 'identifier');
}

function nameGivenTo({ parent }: SyntaxNode): string | undefined {
  const holder = parent?.type === 'expression_list' ? parent.parent : null;
  return (holder?.childForFieldName('name') ?? holder?.childForFieldName('left'))?.text;
}

function isSum(node: SyntaxNode): boolean {
  return node.type === 'binary_expression' && node.childForFieldName('operator')?.text === '+';
}

function isStringList(node: SyntaxNode): boolean {
  return node.type === 'composite_literal' && node.childForFieldName('type')?.text === '[]string';
}

class StringBuilder {
  readonly used = new Set<number>();
  readonly formats: Extent[] = [];
  private steps = 0;

  constructor(
    private readonly root: SyntaxNode,
    private readonly source: string,
    private readonly constants: ReadonlyMap<string, string>,
  ) {}

  evaluate(node: SyntaxNode | null | undefined, depth: number, separator = '\n'): Traced {
    if (!node || depth > MOST_DEPTH || ++this.steps > MOST_STEPS) return untraced(UNKNOWN);
    this.used.add(node.id);
    const inner = (child: SyntaxNode | undefined): Traced => this.evaluate(child, depth);
    if (STRING_TYPES.includes(node.type)) return literalValue(node);
    if (node.type === 'int_literal') return verbatim(node.text, node.startIndex);
    if (isSum(node) || /^(?:parenthesized_expression|literal_element)$/.test(node.type))
      return concat(listChildren(node).map(inner));
    if (isStringList(node))
      return concat(listChildren(node.childForFieldName('body')).map(inner), separator);
    if (node.type === 'call_expression') return this.functionResult(node, depth);
    if (node.type !== 'identifier') return untraced(UNKNOWN);
    const declared = findDeclaration(node);
    if (declared === undefined) return untraced(this.constants.get(node.text) ?? UNKNOWN);
    return this.evaluate(declared ?? this.argumentFor(node), depth + 1, separator);
  }

  private functionResult(call: SyntaxNode, depth: number): Traced {
    const [first, ...rest] = callArguments(call);
    const callee = calleeName(call);
    if (callee === 'Join') return this.evaluate(first, depth, this.evaluate(rest[0], depth).value);
    if (callee === 'TrimSpace' || callee === 'Itoa') return this.evaluate(first, depth);
    if (callee !== 'Sprintf') return untraced(UNKNOWN);
    const format = this.evaluate(first, depth);
    for (const origin of format.origins) if (origin) this.formats.push(origin);
    let next = 0;
    return replace(format, VERB, ([, index, verb], { origins }) => {
      if (verb === '%') return { value: '%', origins: [spanning(origins)] };
      if (index) next = Number(index) - 1;
      const value = this.evaluate(rest[next++], depth);
      return verb === 'q' ? concat([untraced('"'), value, untraced('"')]) : value;
    });
  }

  /** What a parameter stands for, if every call in the file passes the same. */
  private argumentFor(use: SyntaxNode): SyntaxNode | undefined {
    const owner = listAncestors(use).find(({ type }) => type === 'function_declaration');
    const names = listChildren(owner?.childForFieldName('parameters')).flatMap((parameter) =>
      listChildren(parameter).filter(({ type }) => type === 'identifier'),
    );
    const index = names.findIndex(({ text }) => text === use.text);
    if (index < 0) return undefined;
    const passed = findUses(
      owner?.childForFieldName('name')?.text ?? '',
      this.root,
      this.root,
      this.source,
    )
      .flatMap(({ parent }) => (parent?.type === 'call_expression' ? [parent] : []))
      .map((call) => callArguments(call)[index]);
    return passed.every((each) => each?.text === passed[0]?.text) ? passed[0] : undefined;
  }
}

function literalValue({ text, startIndex }: SyntaxNode): Traced {
  const body = verbatim(text.slice(1, -1), startIndex + 1);
  if (text.startsWith('`')) return body;
  return replace(body, ESCAPE, ([escape], { origins }) => ({
    value: stringValue(`"${escape}"`),
    origins: [spanning(origins)],
  }));
}

function spanning(origins: Traced['origins']): Extent | null {
  const [first, last] = [origins[0], origins.at(-1)];
  return first && last ? { from: first.from, to: last.to } : null;
}
