import type { Fault } from '../model/faults';
import type { Problem } from '../model/files';
import { guarded } from './engine/run-rules';
import type { Rule, RuleContext } from './rule';

/** What the rules find, in their order. One that throws becomes one problem. */
export async function findFaults(
  rules: readonly Rule[],
  context: RuleContext,
  problems: Problem[],
  signal?: AbortSignal,
): Promise<{ rule: string; fault: Fault }[]> {
  const found: { rule: string; fault: Fault }[] = [];
  for (const { name, run } of rules) {
    signal?.throwIfAborted();
    for (const fault of await guarded(`The ${name} rule`, problems, [], () => run(context))) {
      found.push({ rule: name, fault });
    }
  }
  return found;
}
