import { untraced } from '../traced';
import { descendants, findField, nodeText, type ShellNode } from './tree';
import { expand, type Variables } from './words';

/** Far more than any start limit allows. */
const MOST_PASSES = 10_000;
const BRACE_RANGE = /\{(\d+|[a-z])\.\.(\d+|[a-z])(?:\.\.(\d+))?\}/gi;
const SEQ = /(?:\$\(|`)\s*seq((?:\s+"?-?\d+"?){1,3})\s*[)`]/g;
const COMPARISON =
  /\$?\{?([a-z_]\w*)\}?(?:\+\+|--)?"?\s*(-[lg][te]|-eq|-ne|[<>]=?|[=!]=)\s*"?(\$\{#\w+\[[@*]\]\}|\$?\{?\w+\}?)/i;
const HOLDS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};
const SIGNS: Record<string, string> = {
  '-lt': '<',
  '-le': '<=',
  '-gt': '>',
  '-ge': '>=',
  '-eq': '==',
  '-ne': '!=',
};

/** How often a loop runs if nothing but its list or its counter ends it; null if the script does not tell. */
export function countPasses(loop: ShellNode, variables: Variables): number | null {
  if (loop.type === 'for_statement') return listWords(loop, variables)?.length ?? null;
  const head = nodeText({ ...loop, to: findField(loop, 'body')?.from ?? loop.to });
  if (/\bread\b/.test(head)) return countLinesRead(loop, variables);
  const guard = descendants(loop, 'command')
    .filter((command) => nodeText(command) === 'break')
    .map(({ parent }) => nodeText(parent!))
    .find((text) => findCounter(text, loop, variables));
  const counter = findCounter(head, loop, variables) ?? findCounter(guard ?? '', loop, variables);
  if (!counter) return null;
  const endsWhenTrue = COMPARISON.test(head) ? head.startsWith('until') : !guard?.includes('||');
  let passes = 0;
  while (passes < MOST_PASSES && counter.holdsAfter(passes) !== endsWhenTrue) passes++;
  return passes;
}

/** The words that a `for` goes through, if the script spells them out. */
export function listWords(loop: ShellNode, variables: Variables): string[] | null {
  const lists = loop.children
    .filter(({ field }) => field === 'value')
    .map((child) => {
      const item = nodeText(child);
      const array = /^"?\$\{!?(\w+)\[@\]\}"?$/.exec(item)?.[1];
      if (array) return variables.get(array)?.value.replace(/^\(|\)$/g, '') ?? '$';
      const { value } = expand(untraced(item), variables);
      return item === '"$@"' ? value.slice(1, -1) : value;
    });
  const words = splitWords(
    lists
      .join(' ')
      .replace(SEQ, (_, numbers: string) => runSeq(numbers).join(' '))
      .replace(BRACE_RANGE, (_, from: string, to: string, step = '1') => {
        const [first, last] = [from, to].map((end) => parseInt(end, /\d/.test(end) ? 10 : 36));
        return range(first!, first! > last! ? -step : +step, last!).join(' ');
      }),
  );
  return words.some((word) => /^[^"']*[$*?`]/.test(word)) ? null : words;
}

/** A variable that `test` compares with a number, and that each pass of the loop changes. */
export function findCounter(
  test: string,
  loop: ShellNode,
  variables: Variables,
): { holdsAfter(passes: number): boolean } | undefined {
  const [, name, sign = '', bound = ''] = COMPARISON.exec(test) ?? [];
  if (!name) return undefined;
  const text = nodeText(loop);
  const stepping = new RegExp(
    String.raw`\b${name}(?:([+-])\1|\s*([+-])=\s*(\$?\w+)|\s*=\s*(?:\$\(\(|\$\(expr|\x60expr)?\s*\$?\{?${name}\}?\s*([+-])\s*(\$?\w+))|([+-])\6${name}\b`,
  ).exec(text);
  if (!stepping) return undefined;
  const initial = new RegExp(String.raw`^for\s*\(\(\s*${name}\s*=\s*([^;,\s]+)`).exec(text)?.[1];
  const start = toNumber(initial ?? (variables.has(name) ? name : '0'), variables);
  const direction = stepping[1] ?? stepping[2] ?? stepping[4] ?? stepping[6];
  const step =
    toNumber(stepping[3] ?? stepping[5] ?? '1', variables) * (direction === '-' ? -1 : 1);
  const limit = toNumber(bound, variables);
  if (Number.isNaN(start + step + limit)) return undefined;
  return { holdsAfter: (passes) => HOLDS[SIGNS[sign] ?? sign]!(start + passes * step, limit) };
}

function toNumber(word: string, variables: Variables): number {
  const name = /\w+/.exec(word)?.[0] ?? '';
  const value = /^\d+$/.test(word) ? word : variables.get(name)?.value;
  if (value && word.includes('#')) return splitWords(value.slice(1, -1)).length;
  return value ? Number(value) : NaN;
}

/** `seq 10 | while read`, or `while read … done <<EOF`. */
function countLinesRead({ parent }: ShellNode, variables: Variables): number | null {
  if (!parent) return null;
  const [document] = parent.children.slice(1).flatMap((each) => descendants(each, 'heredoc_body'));
  if (parent.type === 'redirected_statement' && document)
    return nodeText(document).trim().split('\n').length;
  const source = expand(untraced(nodeText(parent)), variables).value;
  const numbers = /^seq((?:\s+"?\d+"?){1,3})\s*\|\s*while/.exec(source)?.[1];
  return numbers ? runSeq(numbers).length : null;
}

function runSeq(operands: string): number[] {
  const numbers = operands.match(/-?\d+/g)!.map(Number);
  const last = numbers.pop()!;
  return range(numbers[0] ?? 1, numbers[1] ?? 1, last);
}

function range(first: number, step: number, last: number): number[] {
  const length = Math.min(Math.floor((last - first) / step) + 1, MOST_PASSES);
  return Array.from({ length }, (_, index) => first + index * step);
}

function splitWords(text: string): string[] {
  return text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
}
