import { readSource, type SourceFile } from '../checkout';
import { listChildren, listDescendants, nodeRange, type SyntaxNode } from '../parser';
import type { ParsedFile, Trees } from './trees';
import { type Amount, countedAmount, type Dialect, MAX_HOPS, nodesIn, placeAt } from './wait';
import { placeOfNode, textAmount, touches, type Wait } from './wait';

const KUBECTL_WAIT_SEC = 30;
const FLAG = /^(?:--?timeout|--wait|--max-time)(=|$)/;
const SOURCED = /^[ \t]*(?:source|\.) .*?([\w.-]+\.(?:sh|bash|env))\b/gm;
const TRIES = /\bseq (?:1 )?([^\s)`]+)[)`]|\{[01]\.\.(\d+)\}|<=? *([^\s;]+) *;/d;

/** Some text of a script, by its offset. */
interface Word {
  script: SourceFile & { text: string };
  text: string;
  offset: number;
}

export const shell: Dialect = {
  language: 'bash',
  files: /\.(?:sh|bash|bats)$/,

  waitsIn(trees, file, lines) {
    const nodes = nodesIn(file, lines, 'command', 'for_statement', 'c_style_for_statement');
    const touched = nodes.filter((node) => touches(nodeRange(node), lines));
    return Promise.resolve(
      touched.flatMap((node) =>
        (node.type === 'command' ? commandWaits : loopWaits)(trees, file, node),
      ),
    );
  },

  async listHelpers(trees, file, lines) {
    const names = new Set(nodesIn(file, lines, 'command_name').map(({ text }) => text));
    const helpers = [];
    for (const source of [file, ...sourcedBy(trees, file)]) {
      const script = await trees.open(source);
      for (const node of listDescendants(script.syntax, 'function_definition')) {
        if (names.has(node.childForFieldName('name')?.text ?? ''))
          helpers.push({ file: script, node });
      }
    }
    return helpers;
  },
};

function commandWaits(trees: Trees, file: ParsedFile, command: SyntaxNode): Wait[] {
  const nodes = listChildren(command).filter(({ type }) => type !== 'variable_assignment');
  const words = nodes.map(({ text, startIndex }): Word => ({
    script: file,
    text,
    offset: startIndex,
  }));
  const callee = words[0]?.text ?? '';
  const statement = nodeRange(command);
  const values = words.flatMap((word, index): Word[] => {
    const flag = FLAG.exec(word.text);
    if (flag) return flag[1] ? [tail(word, flag[0].length)] : words.slice(index + 1, index + 2);
    if (word.text !== 'timeout' || (index > 0 && callee !== 'sudo')) return [];
    // `timeout -s INT 3h cmd`: the first word that is neither an option nor an option's value.
    const isOption = (at: number): boolean =>
      words[at]?.text.startsWith('-') === true ||
      /^(?:-[sk]|--signal|--kill-after)$/.test(words[at - 1]?.text ?? '');
    return words.filter((_, at) => at > index && !isOption(at)).slice(0, 1);
  });
  if (values.length === 0 && /wait|retry/i.test(callee)) values.push(...words.slice(1, 9));

  const verb = nodes.find(({ text }) => text === 'wait');
  if (verb && /kubectl|^oc$/i.test(callee) && !command.text.includes('--timeout')) {
    const use = placeOfNode({ file, node: verb });
    const rewrite = (sec: number): string => `wait --timeout=${Math.ceil(sec)}s`;
    return [{ callee, use, statement, amount: { sec: KUBECTL_WAIT_SEC, place: use, rewrite } }];
  }
  return values.flatMap((value) => {
    const amount = readAmount(trees, value);
    return amount ? [{ callee, use: placeOfWord(value), statement, amount }] : [];
  });
}

function loopWaits(trees: Trees, file: ParsedFile, loop: SyntaxNode): Wait[] {
  const head = TRIES.exec(loop.text.split('\n', 1)[0] ?? '');
  const [start = 0, end = 0] = head?.indices?.slice(1).find(Boolean) ?? [];
  const value = {
    script: file,
    text: loop.text.slice(start, end),
    offset: loop.startIndex + start,
  };
  const sleep = listDescendants(loop, 'command').find(({ text }) => text.startsWith('sleep '));
  const pause = listChildren(sleep)[1];
  const tries = readAmount(trees, value);
  const pauseSec =
    pause && readAmount(trees, { script: file, text: pause.text, offset: pause.startIndex })?.sec;
  if (!tries || !pauseSec) return [];
  const amount = countedAmount(tries, pauseSec);
  return [{ callee: 'for', use: placeOfWord(value), statement: nodeRange(loop), amount }];
}

/** Follows `"${WAIT:-4m}"` to the assignment before it, or else to its default. */
function readAmount(trees: Trees, word: Word, unit = '', hops = 0): Amount | undefined {
  const bare = tail(word, /^["']/.test(word.text) ? 1 : 0);
  bare.text = bare.text.replace(/["']([smh]?)$/, '$1');
  const variable = /^\$(?:(\w+)|\{(\w+)(?::?[-=]([^}]+))?\}([smh]?))$/d.exec(bare.text);
  if (!variable) return textAmount(bare.text, placeOfWord(bare), unit);
  if (hops > MAX_HOPS) return undefined;
  const [, plain, braced, fallback, suffix] = variable;
  const offset = bare.offset + (variable.indices?.[3]?.[0] ?? 0);
  const value =
    findAssignment(trees, word, plain ?? braced ?? '') ??
    (fallback === undefined ? undefined : { script: word.script, text: fallback, offset });
  return value && readAmount(trees, value, suffix || unit, hops + 1);
}

function findAssignment(trees: Trees, use: Word, name: string): Word | undefined {
  const declaration = String.raw`(?:(?:export|local|readonly|declare)(?: -\w+)? +)?${name}=([^\s;]+)`;
  const pattern = new RegExp(
    String.raw`^[ \t]*(?:${declaration}|: "?\$\{${name}:?=([^}\n]+)\})`,
    'dgm',
  );
  const sourced = sourcedBy(trees, use.script).map((source) => ({
    ...source,
    text: readSource(source),
  }));
  for (const script of [use.script, ...sourced]) {
    const spans = [...script.text.matchAll(pattern)].flatMap(({ indices }) => {
      const span = indices?.[1] ?? indices?.[2];
      return span ? [span] : [];
    });
    const [start, end] =
      spans.findLast(([, to]) => script !== use.script || to <= use.offset) ?? [];
    if (start !== undefined) return { script, text: script.text.slice(start, end), offset: start };
  }
  return undefined;
}

function sourcedBy({ checkout }: Trees, script: Word['script']): SourceFile[] {
  return [...script.text.matchAll(SOURCED)].flatMap(([, name = '']) => {
    const beside = checkout
      .listSiblings(script)
      .find((file) => checkout.named(name).includes(file));
    return beside ?? checkout.rebase(name) ?? [];
  });
}

function tail({ script, text, offset }: Word, from: number): Word {
  return { script, text: text.slice(from), offset: offset + from };
}

function placeOfWord({ script, text, offset }: Word): Wait['use'] {
  return placeAt(script, offset, text.length);
}
