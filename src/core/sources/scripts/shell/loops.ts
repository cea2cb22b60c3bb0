import { capture, replace, type Traced } from '../traced';
import { countPasses, findCounter } from './counting';
import { descendants, findField, nodeText, tracedText, type ShellNode } from './tree';
import { expand, type Variables } from './words';

/** A loop, and what ends it at the latest. */
export interface ShellLoop {
  node: ShellNode;
  /** As `bound` gives them, for a loop that counts from the start or through bare numbers. */
  passes: number | null;
  /** The passes that its list or its counter allows, in whatever way it counts. */
  count: number | null;
  /** It ends as soon as something succeeds, as one that retries or polls does. */
  endsOnSuccess: boolean;
  deadlineSec: number | null;
  /** The number that sets `passes` or `deadlineSec`. */
  bound: Traced | null;
}

export const LOOP = /^(?:for|c_style_for|while)_statement$/;
const NOW = String.raw`(?:SECONDS\}?|date \+%s\))`;
const NOW_PLUS = new RegExp(String.raw`${NOW}"?\s*\+\s*(\d+)`, 'd');
const ADDED_NAME = /(?<=\+ ?)[a-z_]\w*/gi;
const CLOCK = new RegExp(NOW);
const BOUND = /(?:-l[te]|-g[te]|<=?|>=?)\s*"?(\d+)/d;
const RANGE = /seq\s+(?:"?[01]"?\s+)?"?(\d+)"?\s*[)`]/d;
const BRACES = /\{[01]\.\.(\d+)\}/d;
const STEP = /\b(\w+)=\$\(\(\s*\$?\1\s*\+\s*\$?(\w+)/;

export function readLoop(node: ShellNode, variables: Variables): ShellLoop {
  const body = findField(node, 'body');
  const header = { ...node, to: body?.from ?? node.to };
  const head = expand(tracedText(header), variables);
  const unbounded = {
    ...{ node, passes: null, deadlineSec: null, bound: null },
    count: countPasses(node, variables),
    endsOnSuccess: endsOnSuccess(node, variables),
  };

  if (node.type === 'for_statement') {
    const bound = capture(head, RANGE) ?? capture(head, BRACES);
    if (bound) return { ...unbounded, passes: Number(bound.value), bound };
    const items = node.children.filter(({ field }) => field === 'value').map(nodeText);
    return items.every((item) => /^\d+$/.test(item))
      ? { ...unbounded, passes: items.length }
      : unbounded;
  }
  // Arithmetic names a variable without a dollar sign.
  const whole = replace(
    expand(tracedText(node), variables),
    ADDED_NAME,
    ([name], written) => variables.get(name) ?? written,
  );
  const deadline = capture(whole, NOW_PLUS);
  if (deadline) return { ...unbounded, deadlineSec: Number(deadline.value), bound: deadline };
  const bound = capture(head, BOUND);
  if (!bound) return unbounded;
  if (CLOCK.test(head.value)) return { ...unbounded, deadlineSec: Number(bound.value), bound };
  const step = STEP.exec(nodeText(node))?.[2] ?? '1';
  const passes = Math.ceil(Number(bound.value) / Number(variables.get(step)?.value ?? step));
  return passes > 0 && passes < Infinity ? { ...unbounded, passes, bound } : unbounded;
}

function endsOnSuccess(node: ShellNode, variables: Variables): boolean {
  return descendants(node, 'command').some((command) => {
    const text = nodeText(command);
    if (!/^(?:break|return(?: 0)?|exit 0)$/.test(text)) return false;
    const parent = command.parent!;
    const guarded = parent.type === 'compound_statement' ? parent : command;
    const before = node.script.value.slice(Math.max(0, guarded.from - 20), guarded.from);
    if (/\|\|\s*$/.test(before) || /^if\s+!/.test(nodeText(parent))) return false;
    const isConditional = /^(?:list|if_statement)$/.test(parent.type);
    const condition = node.script.value.slice(parent.from, command.from);
    if (isConditional && findCounter(condition, node, variables)) return false;
    let owner = command;
    while (text === 'break' && owner.parent && !LOOP.test(owner.type)) owner = owner.parent;
    return text !== 'break' || owner === node;
  });
}

/** 1 where the script does not tell. */
export function passesWhenAllGoesWell(loop: ShellLoop, passSec: number): number {
  const condition = findField(loop.node, 'condition');
  const test = condition ? nodeText(condition) : '';
  if (loop.endsOnSuccess || /&&|\|\||^!/.test(test)) return 1;
  if (loop.deadlineSec !== null) return Math.ceil(loop.deadlineSec / Math.max(1, passSec));
  return loop.count ?? (/^(?:true|:)$/.test(test) ? Infinity : 1);
}
