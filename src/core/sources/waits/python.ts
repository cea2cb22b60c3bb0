import type { SourceFile } from '../checkout';
import { listAncestors, listChildren, listDescendants, type SyntaxNode } from '../parser';
import { makeDialect, type Limit } from './calls';
import type { Located, ParsedFile, Trees } from './trees';
import {
  type Amount,
  calculate,
  countedAmount,
  expressionAmount,
  MAX_HOPS,
  readNumber,
} from './wait';

const NAMES_A_LIMIT = /timeout|deadline|max_?wait|max_time|^wait(?:_(?:time|secs?|seconds))?$/i;
const TAKES_A_LIMIT = /^(?:wait_for|timeout|settimeout|fail_after|stop_after_delay)$|^wait/;
const UNITS: Partial<Record<string, number>> = { seconds: 1, minutes: 60, hours: 3600 };

export const python = makeDialect({
  language: 'python',
  files: /\.py$/,
  callType: 'call',
  otherTypes: ['for_statement', 'assignment'],
  stringTypes: ['string'],
  calleeName,
  findLimits,
  followCall,
});

function field(node: SyntaxNode | null | undefined, name: string): SyntaxNode | null {
  return node?.childForFieldName(name) ?? null;
}

function lastName(node: SyntaxNode | null): string {
  const name = node?.type === 'attribute' ? field(node, 'attribute') : node;
  return name?.type === 'identifier' ? name.text : '';
}

function calleeName(call: SyntaxNode): string {
  return lastName(field(call, 'function'));
}

function callArguments(call: SyntaxNode | null | undefined): SyntaxNode[] {
  return listChildren(field(call, 'arguments'));
}

async function findLimits(trees: Trees, at: Located): Promise<Limit[]> {
  const { file, node } = at;
  const limit = async (value: SyntaxNode | null | undefined): Promise<Limit[]> =>
    value ? [{ value, amount: await readAmount(trees, { file, node: value }) }] : [];
  if (node.type === 'for_statement') return countedLoop(trees, at);
  if (node.type === 'assignment') {
    const sum = field(node, 'right');
    const isDeadline = /^[\w.]*(?:time|monotonic|now)\(\) *\+/.test(sum?.text ?? '');
    return isDeadline ? limit(field(sum, 'right')) : [];
  }
  const values = callArguments(node);
  const positional = values.filter(({ type }) => type !== 'keyword_argument');
  const keywords = values.filter((value) => namesLimit(field(value, 'name')));
  if (keywords.length > 0) return limit(field(keywords[0], 'value'));

  const helper = await followCall(trees, at);
  if (!helper) return TAKES_A_LIMIT.test(calleeName(node)) ? limit(positional.at(-1)) : [];
  const parameters = listChildren(field(helper.node, 'parameters')).filter(
    ({ text }) => text !== 'self',
  );
  const index = parameters.findIndex((parameter) =>
    namesLimit(listChildren(parameter)[0] ?? parameter),
  );
  if (positional[index]) return limit(positional[index]);
  const byDefault = field(parameters[index], 'value');
  const amount = byDefault && (await readAmount(trees, { file: helper.file, node: byDefault }));
  return amount ? [{ value: field(node, 'function') ?? node, amount }] : [];
}

function namesLimit(name: SyntaxNode | null): boolean {
  return (
    name?.type === 'identifier' && NAMES_A_LIMIT.test(name.text) && !/msg|message/.test(name.text)
  );
}

async function countedLoop(trees: Trees, { file, node }: Located): Promise<Limit[]> {
  const range = field(node, 'right');
  const value =
    range && calleeName(range) === 'range' ? callArguments(range).slice(0, 2).at(-1) : null;
  const [pause] = callArguments(
    listDescendants(node, 'call').find((call) => calleeName(call) === 'sleep'),
  );
  if (!value || !pause) return [];
  const tries = await readAmount(trees, { file, node: value });
  const pauseSec = (await readAmount(trees, { file, node: pause }))?.sec;
  return tries && pauseSec ? [{ value, amount: countedAmount(tries, pauseSec) }] : [];
}

async function readAmount(trees: Trees, use: Located): Promise<Amount | undefined> {
  const at = await origin(trees, use);
  const sec = await evaluate(trees, at, 0);
  return sec > 0 ? expressionAmount(at, sec, (wanted) => String(Math.ceil(wanted))) : undefined;
}

/** Follows names, and `int(os.getenv("X", 240))` to its default. */
async function origin(trees: Trees, use: Located): Promise<Located> {
  let at = use;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const { file, node } = at;
    const inner = /^(?:int|float|get|getenv)$/.test(calleeName(node)) && callArguments(node).at(-1);
    const content = node.type === 'string' && listDescendants(node, 'string_content')[0];
    const wrapped = inner || content;
    const next = wrapped ? { file, node: wrapped } : await followName(trees, at);
    if (!next) break;
    at = next;
  }
  return at;
}

async function evaluate(trees: Trees, use: Located, depth: number): Promise<number> {
  if (depth > MAX_HOPS) return NaN;
  const { file, node } = await origin(trees, use);
  const inner = async (child: SyntaxNode | null | undefined): Promise<number> =>
    child ? evaluate(trees, { file, node: child }, depth + 1) : NaN;
  if (node.type === 'parenthesized_expression') return inner(listChildren(node)[0]);
  if (node.type === 'binary_operator') {
    const [left, right] = [await inner(field(node, 'left')), await inner(field(node, 'right'))];
    return calculate(field(node, 'operator')?.text, left, right);
  }
  if (calleeName(node) !== 'timedelta') return readNumber(node.text);
  const [only, another] = callArguments(node);
  const unit = another ? NaN : (UNITS[field(only, 'name')?.text ?? ''] ?? NaN);
  return unit * (await inner(field(only, 'value')));
}

async function followName(trees: Trees, { file, node }: Located): Promise<Located | undefined> {
  const name = lastName(node);
  if (!/^\w+$/.test(name)) return undefined;
  const assignedIn = (block: SyntaxNode, before = Infinity): SyntaxNode | null =>
    field(
      listChildren(block)
        .map((statement) => statement.firstNamedChild)
        .findLast(
          (first) =>
            first?.type === 'assignment' &&
            first.endIndex <= before &&
            field(first, 'left')?.text === name,
        ),
      'right',
    );
  for (const scope of listAncestors(node)) {
    const parameter = listChildren(field(scope, 'parameters')).find(
      (each) => (listChildren(each)[0] ?? each).text === node.text,
    );
    // Its value is the caller's to give.
    if (parameter) return undefined;
    const value = assignedIn(scope, scope.type === 'module' ? Infinity : node.startIndex);
    if (value) return { file, node: value };
  }
  return trees.search(listImports(trees, file), new RegExp(`^${name}\\b.*=`, 'm'), assignedIn);
}

async function followCall(trees: Trees, { file, node }: Located): Promise<Located | undefined> {
  const name = calleeName(node);
  if (!/^\w+$/.test(name) || /^(?:asyncio|time|subprocess|os)\./.test(node.text)) return undefined;
  return trees.search(
    [file, ...listImports(trees, file)],
    new RegExp(`\\bdef ${name}\\(`),
    (syntax) =>
      listDescendants(syntax, 'function_definition').find(
        (found) => field(found, 'name')?.text === name,
      ),
  );
}

/** The workspace's modules that a file imports, and the fixtures beside it. */
function listImports({ checkout }: Trees, file: ParsedFile): SourceFile[] {
  const statements = listChildren(file.syntax).filter(({ type }) => type.startsWith('import_'));
  const modules = statements.flatMap((statement) => listDescendants(statement, 'dotted_name'));
  const siblings = checkout.listSiblings(file);
  return [...modules.map(({ text }) => text), 'conftest'].flatMap((module) => {
    const relative = `${module.replaceAll('.', '/')}.py`;
    const beside = siblings.find((sibling) => `/${sibling.file}`.endsWith(`/${relative}`));
    return beside ?? checkout.rebase(relative) ?? [];
  });
}
