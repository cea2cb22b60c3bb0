import { callArguments, calleeName, keyAndValue, STRING_TYPES, stringValue } from '../go/syntax';
import { toTemplate, withConstants } from '../go/templates';
import { listAncestors, listChildren, listDescendants, type SyntaxNode } from '../parser';
import { makeDialect, type Limit } from './calls';
import { followCall, followName } from './go-names';
import { intervalAmounts } from './intervals';
import type { Located, Trees } from './trees';
import {
  type Amount,
  calculate,
  countedAmount,
  expressionAmount,
  MAX_HOPS,
  readNumber,
  placeAt,
  textAmount,
} from './wait';

const UNITS: Partial<Record<string, number>> = {
  Millisecond: 0.001,
  Second: 1,
  Minute: 60,
  Hour: 3600,
};
const WAITS = /wait|timeout|until|poll|retry|eventually|deadline|^Within$|^After$|^NewTimer$/i;
const NEVER_WAITS =
  /^(?:WithPolling|ProbeEvery|Sleep|NewTicker|Tick|Consistently.*|SetDefault.*Interval|.*[a-z]f)$/;
const NAMES_A_LIMIT = /timeout|deadline|maxwait/i;
const NAMES_A_PAUSE = /poll|interval|period|tick|delay/i;
const MAY_WAIT = /wait|timeout|until|poll|retry|eventually|deadline|within|after|timer|intervals/i;
const NAME_TYPES = ['identifier', 'selector_expression'];

export const go = makeDialect({
  language: 'go',
  files: /\.go$/,
  callType: 'call_expression',
  otherTypes: ['keyed_element', 'for_statement'],
  stringTypes: STRING_TYPES,
  calleeName,
  enclosingStatement,
  findLimits,
  followCall,
});

/** The whole of `Eventually(f).WithTimeout(d).Should(...)`, any line of which a failure may cite. */
function enclosingStatement(node: SyntaxNode): SyntaxNode {
  if (node.type === 'for_statement') return node;
  const above = listAncestors(node);
  const end = above.findIndex(({ type }) => /_statement$|_declaration$|^block$/.test(type));
  return above[end - 1] ?? node;
}

async function findLimits(trees: Trees, at: Located): Promise<Limit[]> {
  const { file, node } = at;
  if (node.type === 'for_statement') return countedLoop(trees, at);
  if (node.type === 'keyed_element') {
    const [key, value] = keyAndValue(node);
    const amount =
      value && NAMES_A_LIMIT.test(key) && (await readDuration(trees, { file, node: value }));
    return amount ? [{ value, amount }] : [];
  }
  // The text is far cheaper to look at than the tree.
  if (!MAY_WAIT.test(node.text)) return [];
  const callee = calleeName(node);
  const values = callArguments(node);
  if (callee === 'GetIntervals') {
    const [spec = '', name = ''] = values.map((value) => withConstants(toTemplate(value)));
    const amounts = await intervalAmounts(trees.checkout, file, spec, name);
    return amounts.map((amount) => ({ value: values[1] ?? node, amount }));
  }
  if (NEVER_WAITS.test(callee)) return [];
  const limits: (Limit & { amount: Amount })[] = [];
  for (const value of values) {
    if (value.type === 'func_literal') continue;
    const name = NAME_TYPES.includes(value.type) ? value.text : '';
    const isLimit = NAMES_A_LIMIT.test(name) || (WAITS.test(callee) && !NAMES_A_PAUSE.test(name));
    const amount = isLimit && (await readDuration(trees, { file, node: value }));
    if (amount) limits.push({ value, amount });
  }
  // Libraries disagree on whether the poll or the timeout comes first, but the timeout is longer.
  const [longest] = limits.sort((a, b) => b.amount.sec - a.amount.sec);
  const hasUnknownLimit = values.some(
    (value) =>
      NAME_TYPES.includes(value.type) &&
      NAMES_A_LIMIT.test(value.text) &&
      !limits.some((limit) => limit.value === value),
  );
  return longest && !hasUnknownLimit ? [longest] : [];
}

async function countedLoop(trees: Trees, { file, node }: Located): Promise<Limit[]> {
  const [clause] = listChildren(node);
  const value = (clause?.childForFieldName('condition') ?? clause)?.childForFieldName('right');
  const sleep = listDescendants(node, 'call_expression').find(
    (call) => calleeName(call) === 'Sleep',
  );
  const [pause] = sleep ? callArguments(sleep) : [];
  if (!value || !pause) return [];
  const tries = await origin(trees, { file, node: value });
  const count = readNumber(tries.node.text);
  const pauseSec = (await readDuration(trees, { file, node: pause }))?.sec;
  if (!count || !pauseSec) return [];
  return [{ value, amount: countedAmount(expressionAmount(tries, count, String), pauseSec) }];
}

async function readDuration(trees: Trees, use: Located): Promise<Amount | undefined> {
  const at = await origin(trees, use);
  const { file, node } = at;
  if (STRING_TYPES.includes(node.type)) {
    const text = stringValue(node.text);
    const place = placeAt(file, node.startIndex + 1, text.length);
    return /[smh]$/.test(text) ? textAmount(text, place) : undefined;
  }
  const { value, hasUnit } = await evaluate(trees, at, 0);
  // A bare number is seconds to Gomega and to many wrappers, but a small one is a count or an offset.
  if (!(value > 0) || (!hasUnit && value < 10)) return undefined;
  const times = node.parent?.type === 'argument_list' ? '*' : ' * ';
  return expressionAmount(at, value, (sec) => {
    if (!hasUnit) return String(sec);
    return sec % 60 === 0
      ? `${sec / 60}${times}time.Minute`
      : `${Math.ceil(sec)}${times}time.Second`;
  });
}

/** Follows names to the expression that they stand for. */
async function origin(trees: Trees, use: Located): Promise<Located> {
  let at = use;
  for (let hops = 0; hops < MAX_HOPS && NAME_TYPES.includes(at.node.type); hops++) {
    const next = await followName(trees, at);
    if (!next) break;
    at = next;
  }
  return at;
}

async function evaluate(
  trees: Trees,
  use: Located,
  depth: number,
): Promise<{ value: number; hasUnit: boolean }> {
  const unknown = { value: NaN, hasUnit: false };
  if (depth > MAX_HOPS) return unknown;
  const { file, node } = await origin(trees, use);
  const inner = (child: SyntaxNode | undefined): ReturnType<typeof evaluate> =>
    child ? evaluate(trees, { file, node: child }, depth + 1) : Promise.resolve(unknown);
  switch (node.type) {
    case 'int_literal':
    case 'float_literal':
      return { value: readNumber(node.text), hasUnit: false };
    case 'selector_expression':
      return { value: UNITS[node.text.replace(/^time\./, '')] ?? NaN, hasUnit: true };
    case 'parenthesized_expression':
      return inner(listChildren(node)[0]);
    case 'call_expression':
      return calleeName(node) === 'Duration' ? inner(callArguments(node)[0]) : unknown;
    case 'binary_expression': {
      const [first, second] = listChildren(node);
      const [left, right] = [await inner(first), await inner(second)];
      const value = calculate(node.childForFieldName('operator')?.text, left.value, right.value);
      return { value, hasUnit: left.hasUnit || right.hasUnit };
    }
    default:
      return unknown;
  }
}
