import { capture, replace, type Traced } from '../traced';
import { fieldOf, textOf, tracedOf, type ShellNode } from './tree';
import { expand, type Variables } from './words';

/** A loop, and what ends it at the latest. */
export interface ShellLoop {
  node: ShellNode;
  passes: number | null;
  deadlineSec: number | null;
  /** The number that sets `passes` or `deadlineSec`. */
  bound: Traced | null;
}

const NOW = String.raw`(?:SECONDS\}?|date \+%s\))`;
const NOW_PLUS = new RegExp(String.raw`${NOW}"?\s*\+\s*(\d+)`, 'd');
const ADDED_NAME = /(?<=\+ ?)[a-z_]\w*/gi;
const CLOCK = new RegExp(NOW);
const BOUND = /(?:-l[te]|-g[te]|<=?|>=?)\s*"?(\d+)/d;
const RANGE = /seq\s+(?:"?[01]"?\s+)?"?(\d+)"?\s*[)`]/d;
const BRACES = /\{[01]\.\.(\d+)\}/d;
const STEP = /\b(\w+)=\$\(\(\s*\$?\1\s*\+\s*\$?(\w+)/;

export function loopOf(node: ShellNode, variables: Variables): ShellLoop {
  const body = fieldOf(node, 'body');
  const header = { ...node, to: body?.from ?? node.to };
  const head = expand(tracedOf(header), variables);
  const unbounded = { node, passes: null, deadlineSec: null, bound: null };

  if (node.type === 'for_statement') {
    const bound = capture(head, RANGE) ?? capture(head, BRACES);
    if (bound) return { ...unbounded, passes: Number(bound.value), bound };
    const items = node.children.filter(({ field }) => field === 'value').map(textOf);
    return items.every((item) => /^\d+$/.test(item))
      ? { ...unbounded, passes: items.length }
      : unbounded;
  }
  // Arithmetic names a variable without a dollar sign.
  const whole = replace(
    expand(tracedOf(node), variables),
    ADDED_NAME,
    ([name], written) => variables.get(name) ?? written,
  );
  const deadline = capture(whole, NOW_PLUS);
  if (deadline) return { ...unbounded, deadlineSec: Number(deadline.value), bound: deadline };
  const bound = capture(head, BOUND);
  if (!bound) return unbounded;
  if (CLOCK.test(head.value)) return { ...unbounded, deadlineSec: Number(bound.value), bound };
  const step = STEP.exec(textOf(node))?.[2] ?? '1';
  const passes = Math.ceil(Number(bound.value) / Number(variables.get(step)?.value ?? step));
  return passes > 0 && passes < Infinity ? { ...unbounded, passes, bound } : unbounded;
}
