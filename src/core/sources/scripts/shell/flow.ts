import { concat, slice, untraced, type Traced } from '../traced';
import { LOOP, loopOf, type ShellLoop } from './loops';
import {
  descendants,
  fieldOf,
  functionsIn,
  parseShell,
  textOf,
  tracedOf,
  type ShellNode,
} from './tree';
import { expand, secondsIn, wordOf, type Variables } from './words';

/** A command where it would run, with variables and a function's arguments filled in. */
export interface Command {
  node: ShellNode;
  /** Without `sudo`, `timeout` and the like. A `[ ... ]` or `case` is one word. */
  words: Traced[];
  /** One of the words left out is `sudo`. */
  hasSudo: boolean;
  /** The loops and the calls that it runs in, outermost first. */
  loops: ShellLoop[];
  callers: ShellNode[];
  /** The seconds of the `timeout` that it runs under. */
  timeout: Traced | null;
  /** What it writes to a file from a here-document, `echo` or `printf`. */
  write: { path: Traced; text: Traced } | null;
}

interface Scope extends Pick<Command, 'loops' | 'callers' | 'timeout'> {
  variables: Variables;
}

const MOST_CALL_DEPTH = 8;
const MOST_COMMANDS = 20_000;
const WRAPPER = /^(?:sudo|timeout|command|exec|env|nohup)$/;

/**
 * The commands of a script in running order, and then those of each function that it never calls.
 * Both arms of a branch are taken. `library` holds functions that other files define.
 */
export async function flowsOf(
  script: Traced,
  library: ReadonlyMap<string, ShellNode>,
): Promise<Command[][]> {
  const root = await parseShell(script);
  const own = functionsIn(root);
  const walker = new Walker(new Map([...library, ...own]));
  const variables: Variables = new Map();
  const flows = [await walker.flow(root, variables)];
  const calls = new Set(descendants(root, 'command_name').map(textOf));
  const callersFirst = [...own].sort(([a], [b]) => Number(calls.has(a)) - Number(calls.has(b)));
  for (const [, body] of callersFirst) {
    if (!walker.entered.has(body)) flows.push(await walker.flow(body, new Map(variables)));
  }
  return flows;
}

class Walker {
  readonly entered = new Set<ShellNode>();
  private commands: Command[] = [];
  private count = 0;

  constructor(private readonly functions: Map<string, ShellNode>) {}

  async flow(node: ShellNode, variables: Variables): Promise<Command[]> {
    this.commands = [];
    await this.walk(node, { variables, loops: [], callers: [], timeout: null });
    return this.commands;
  }

  private async walk(node: ShellNode, outer: Scope): Promise<void> {
    const { type, children } = node;
    if (type === 'function_definition' || this.count > MOST_COMMANDS) return;
    const { variables } = outer;
    const scope = LOOP.test(type)
      ? { ...outer, loops: [...outer.loops, loopOf(node, variables)] }
      : outer;
    const counter = type === 'for_statement' && fieldOf(node, 'variable');
    if (counter) variables.delete(textOf(counter));
    if (type === 'case_statement') this.add(node, [expand(tracedOf(node), variables)], scope);
    for (const child of children) if (child.children.length > 0) await this.walk(child, scope);

    if (type === 'variable_assignment') {
      const [name, value] = [fieldOf(node, 'name'), fieldOf(node, 'value')];
      if (name) variables.set(textOf(name), value ? wordOf(value, variables) : untraced(''));
    } else if (type === 'test_command') {
      this.add(node, [expand(tracedOf(node), variables)], scope);
    } else if (type === 'command') {
      await this.run(node, scope);
    }
  }

  private async run(node: ShellNode, outer: Scope): Promise<void> {
    const written = node.children.filter(({ field }) => field === 'name' || field === 'argument');
    const all = written.flatMap((child) => fieldsOf(child, outer.variables));
    const { words, timeout } = unwrap(all);
    const scope = { ...outer, timeout: timeout ?? outer.timeout };
    const [name, ...values] = words.map(({ value }) => value);
    const body = this.functions.get(name ?? '');
    const inline = /^(?:ba|da)?sh$/.test(name ?? '')
      ? values.findIndex((flag) => /^-\w*c$/.test(flag))
      : -1;
    const remote =
      name === 'ssh' && /systemctl|journalctl/.test(values.at(-1) ?? '') ? words.at(-1) : undefined;
    const nested = inline >= 0 ? words[inline + 2] : remote;
    const inner = { ...scope, callers: [...scope.callers, node] };

    if (inner.callers.length > MOST_CALL_DEPTH) return;
    if (nested) return this.walk(await parseShell(nested), inner);
    const wrappers = all.slice(0, all.length - words.length);
    if (!body)
      return this.add(
        node,
        words,
        scope,
        wrappers.some(({ value }) => value === 'sudo'),
      );
    if (scope.callers.some((caller) => caller === node)) return;
    this.entered.add(body);
    const variables = new Map([...scope.variables].filter(([key]) => !/^\d+$/.test(key)));
    words.slice(1).forEach((word, index) => variables.set(String(index + 1), word));
    variables.set('@', concat(words.slice(1), ' '));
    await this.walk(body, { ...inner, variables });
  }

  private add(
    node: ShellNode,
    words: Traced[],
    { variables, ...scope }: Scope,
    hasSudo = false,
  ): void {
    this.count++;
    this.commands.push({ ...scope, node, words, hasSudo, write: writeOf(node, words, variables) });
  }
}

/** An unquoted variable, or `"$@"`, may hold several words. */
function fieldsOf(node: ShellNode, variables: Variables): Traced[] {
  const word = wordOf(node, variables);
  if (!/^(?:\$\{?\w+\}?|"?\$@"?)$/.test(textOf(node))) return [word];
  return [...word.value.matchAll(/\S+/g)].map(({ 0: text, index }) =>
    slice(word, index, index + text.length),
  );
}

function unwrap(all: Traced[]): { words: Traced[]; timeout: Traced | null } {
  let words = all;
  let timeout: Traced | null = null;
  while (WRAPPER.test(words[0]?.value ?? '')) {
    const [wrapper, ...rest] = words;
    const first = rest.findIndex(
      ({ value }, at) => !/^-|^\w+=/.test(value) && !/^-[ksu]$/.test(rest[at - 1]?.value ?? ''),
    );
    words = first < 0 ? [] : rest.slice(first);
    if (wrapper?.value !== 'timeout') continue;
    if (secondsIn(words[0]) !== null) timeout = words[0]!;
    words = words.slice(1);
  }
  return { words, timeout };
}

function writeOf(node: ShellNode, words: Traced[], variables: Variables): Command['write'] {
  const name = words[0]?.value;
  if (!/^(?:tee|cat|echo|printf)$/.test(name ?? '')) return null;
  let statement = node;
  while (
    /^(?:pipeline|redirected_statement|heredoc_redirect)$/.test(statement.parent?.type ?? '') ||
    endsRedirectedList(statement)
  )
    statement = statement.parent!;
  const redirect = descendants(statement, 'file_redirect').find((each) => /^>/.test(textOf(each)));
  const destination = redirect && fieldOf(redirect, 'destination');
  const path =
    name === 'tee'
      ? words.slice(1).find(({ value }) => !value.startsWith('-'))
      : destination && wordOf(destination, variables);
  if (!path?.value.includes('/') || path.value === '/dev/null') return null;

  const [document] = descendants(statement, 'heredoc_body');
  if (document) return { path, text: expand(tracedOf(document), variables) };
  const printer = name === 'tee' ? descendants(statement, 'command')[0] : node;
  const printed = (printer?.children ?? []).filter(({ field }) => field === 'argument');
  const lines = printed.map((child) => wordOf(child, variables).value.replaceAll('\\n', '\n'));
  return { path, text: untraced(lines.join('\n')) };
}

/** The grammar gives the redirection in `a && b > file` to the whole list. */
function endsRedirectedList(node: ShellNode): boolean {
  const list = node.parent;
  return (
    list?.type === 'list' &&
    list.children.at(-1) === node &&
    list.parent?.type === 'redirected_statement'
  );
}
