import { concat, slice, untraced, type Traced } from '../traced';
import { listWords } from './counting';
import { LOOP, readLoop, type ShellLoop } from './loops';
import {
  descendants,
  findField,
  functionsIn,
  parseShell,
  nodeText,
  tracedText,
  type ShellNode,
} from './tree';
import { expand, secondsIn, readWord, type Variables } from './words';

/** A command where it would run, with variables and a function's arguments filled in. */
export interface Command {
  node: ShellNode;
  /** Without `sudo`, `timeout` and the like. A `[ ... ]` or `case` is one word. */
  words: Traced[];
  /** What another command needs before it to run as the same user on the same machine. */
  runner: string;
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
const MOST_UNROLLED = 20;
const WRAPPER = /^(?:\S*\/)?(?:sudo|timeout|command|exec|env|nohup|time|nice)$/;
const REMOTE = /^(?:ssh|docker|podman|kubectl|oc|nsenter|chroot)$/;

/**
 * The commands of a script in running order, and then those of each function that it never calls.
 * Both arms of a branch are taken. `library` holds functions that other files define.
 */
export async function traceFlows(
  script: Traced,
  library: ReadonlyMap<string, ShellNode>,
): Promise<Command[][]> {
  const root = await parseShell(script);
  const own = functionsIn(root);
  const walker = new Walker(new Map([...library, ...own]));
  const variables: Variables = new Map();
  const flows = [await walker.flow(root, variables)];
  const calls = new Set(descendants(root, 'command_name').map(nodeText));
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
      ? { ...outer, loops: [...outer.loops, readLoop(node, variables)] }
      : outer;
    const counter = type === 'for_statement' && findField(node, 'variable');
    if (counter) {
      const [name, body] = [nodeText(counter), findField(node, 'body')];
      const words = listWords(node, variables) ?? [];
      // A loop over units does something else in each pass.
      const isOverUnits = new RegExp(`systemctl [^\\n;|&]*\\$\\{?${name}\\b`).test(nodeText(node));
      if (body && isOverUnits && words.length > 0 && words.length <= MOST_UNROLLED) {
        for (const word of words) {
          variables.set(name, untraced(word.replace(/["']/g, '')));
          await this.walk(body, outer);
        }
        return;
      }
      variables.delete(name);
    }
    if (type === 'case_statement') this.add(node, [expand(tracedText(node), variables)], scope);
    for (const child of children) if (child.children.length > 0) await this.walk(child, scope);

    if (type === 'variable_assignment') {
      const [name, value] = [findField(node, 'name'), findField(node, 'value')];
      if (name) variables.set(nodeText(name), value ? readWord(value, variables) : untraced(''));
    } else if (type === 'test_command') {
      this.add(node, [expand(tracedText(node), variables)], scope);
    } else if (type === 'command') {
      await this.run(node, scope);
    }
  }

  private async run(node: ShellNode, outer: Scope): Promise<void> {
    const written = node.children.filter(({ field }) => field === 'name' || field === 'argument');
    const all = written.flatMap((child) => splitFields(child, outer.variables));
    const local = unwrap(all);
    const isRemote = REMOTE.test(local.words[0]?.value ?? '');
    const remoteAt = isRemote ? local.words.findIndex(({ value }) => value === 'systemctl') : -1;
    const words = local.words.slice(Math.max(0, remoteAt));
    const lead = nodeText(node).split('systemctl', 1)[0]!;
    // A loop over machines drives another unit in each pass.
    const loops = outer.loops.filter((loop) => !isRemote || !usesCounter(lead, loop));
    const scope = { ...outer, loops, timeout: local.timeout ?? outer.timeout };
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
    if (name === 'shift')
      setArguments(scope.variables, getArguments(scope.variables).slice(Number(values[0] ?? 1)));
    const hasSudo = all.slice(0, -words.length).some(({ value }) => /(?:^|\/)sudo$/.test(value));
    const isSpeltOut = remoteAt > 0 && lead !== nodeText(node);
    if (!body) return this.add(node, words, scope, isSpeltOut ? lead : hasSudo ? 'sudo ' : '');
    if (scope.callers.some((caller) => caller === node)) return;
    this.entered.add(body);
    const variables = new Map(scope.variables);
    setArguments(variables, words.slice(1));
    await this.walk(body, { ...inner, variables });
  }

  private add(node: ShellNode, words: Traced[], { variables, ...scope }: Scope, runner = ''): void {
    this.count++;
    this.commands.push({ ...scope, node, words, runner, write: findWrite(node, words, variables) });
  }
}

function usesCounter(text: string, { node }: ShellLoop): boolean {
  const counter = findField(node, 'variable');
  return !!counter && new RegExp(`\\$\\{?${nodeText(counter)}\\b`).test(text);
}

function getArguments(variables: Variables): Traced[] {
  return [...variables].flatMap(([name, value]) => (/^\d+$/.test(name) ? value : []));
}

function setArguments(variables: Variables, words: Traced[]): void {
  if (words.length === 0 && !variables.has('@')) return;
  for (const name of [...variables.keys()]) if (/^\d+$/.test(name)) variables.delete(name);
  words.forEach((word, index) => variables.set(String(index + 1), word));
  variables.set('@', concat(words, ' '));
}

/** An unquoted variable, or `"$@"`, may hold several words. */
function splitFields(node: ShellNode, variables: Variables): Traced[] {
  const word = readWord(node, variables);
  if (!/^(?:\$\{?\w+\}?|"?\$@"?)$/.test(nodeText(node))) return [word];
  return [...word.value.matchAll(/\S+/g)].map(({ 0: text, index }) =>
    slice(word, index, index + text.length),
  );
}

function unwrap(all: Traced[]): { words: Traced[]; timeout: Traced | null } {
  let words = all;
  let timeout: Traced | null = null;
  while (WRAPPER.test(words[0]?.value ?? '')) {
    const [wrapper, ...rest] = words;
    const takesValue = wrapper?.value === 'nice' ? /^-n$/ : /^-[ksu]$/;
    const first = rest.findIndex(
      ({ value }, at) => !/^-|^\w+=/.test(value) && !takesValue.test(rest[at - 1]?.value ?? ''),
    );
    words = first < 0 ? [] : rest.slice(first);
    if (wrapper?.value !== 'timeout') continue;
    if (secondsIn(words[0]) !== null) timeout = words[0]!;
    words = words.slice(1);
  }
  return { words, timeout };
}

function findWrite(node: ShellNode, words: Traced[], variables: Variables): Command['write'] {
  const name = words[0]?.value;
  if (!/^(?:tee|cat|echo|printf)$/.test(name ?? '')) return null;
  let statement = node;
  while (
    /^(?:pipeline|redirected_statement|heredoc_redirect)$/.test(statement.parent?.type ?? '') ||
    endsRedirectedList(statement)
  )
    statement = statement.parent!;
  const redirect = descendants(statement, 'file_redirect').find((each) =>
    /^>/.test(nodeText(each)),
  );
  const destination = redirect && findField(redirect, 'destination');
  const path =
    name === 'tee'
      ? words.slice(1).find(({ value }) => !value.startsWith('-'))
      : destination && readWord(destination, variables);
  if (!path?.value.includes('/') || path.value === '/dev/null') return null;

  const [document] = descendants(statement, 'heredoc_body');
  if (document) return { path, text: expand(tracedText(document), variables) };
  const printer = name === 'tee' ? descendants(statement, 'command')[0] : node;
  const printed = (printer?.children ?? []).filter(({ field }) => field === 'argument');
  const lines = printed.map((child) => readWord(child, variables).value.replaceAll('\\n', '\n'));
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
