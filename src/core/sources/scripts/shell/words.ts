import { concat, replace, slice, UNKNOWN, untraced, type Traced } from '../traced';
import { tracedText, type ShellNode } from './tree';

export type Variables = Map<string, Traced>;

const VARIABLE = /\$(?:(\w+|[@*])|\{(\w+|[@*])(?::?[-=]([^{}$]*))?\})/g;
/** Assignments that double a value would otherwise grow without bound. */
const LONGEST_VALUE = 20_000;

/** A word without its quotes, and with the variables that the script has set filled in. */
export function readWord(node: ShellNode, variables: Variables): Traced {
  const text = tracedText(node);
  switch (node.type) {
    case 'raw_string':
      return slice(text, 1, -1);
    case 'string':
      return replace(expand(slice(text, 1, -1), variables), /\\["$\\]/g, (_, pair) =>
        slice(pair, 1),
      );
    case 'concatenation':
    case 'command_name':
      return concat(node.children.map((child) => readWord(child, variables)));
    default:
      return expand(text, variables);
  }
}

/** A variable with no known value stays as it is written. */
export function expand(text: Traced, variables: Variables): Traced {
  const expanded = replace(text, VARIABLE, (match, written) => {
    const [, bare, braced, fallback] = match;
    if (text.value[match.index - 1] === '\\') return written;
    const value = variables.get(bare ?? braced ?? '');
    return value ?? (fallback ? slice(written, -1 - fallback.length, -1) : written);
  });
  return expanded.value.length > LONGEST_VALUE ? untraced(UNKNOWN) : expanded;
}

/** Seconds in an argument of `sleep` or `timeout`; null if it is not a plain number. */
export function secondsIn(word: Traced | undefined): number | null {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smh]?)$/.exec(word?.value ?? '') ?? [];
  return amount ? Number(amount) * ({ m: 60, h: 3600 }[unit] ?? 1) : null;
}
