import { CacheWriteError } from '../artifacts';
import { errorMessage } from '../model/errors';
import type { Fault } from '../model/faults';
import type { Problem } from '../model/files';
import { CacheDamage } from '../store/pack';
import type { Rule, RuleContext } from '../rules/rule';
import { clusterByCluster } from './cluster-by-cluster';

/** What the rules find, in their order. One that throws becomes one problem. */
export async function findFaults(
  rules: readonly Rule[],
  context: RuleContext,
  problems: Problem[],
  signal?: AbortSignal,
): Promise<{ rule: string; fault: Fault }[]> {
  const found: { rule: string; fault: Fault }[] = [];
  const runRule = clusterByCluster(context);
  for (const rule of rules) {
    const { name } = rule;
    signal?.throwIfAborted();
    for (const fault of await guarded(`The ${name} rule`, problems, [], () => runRule(rule))) {
      found.push({ rule: name, fault });
    }
  }
  return found;
}

export async function guarded<Result>(
  what: string,
  problems: Problem[],
  fallback: Result,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CacheDamage || error instanceof CacheWriteError) throw error;
    problems.push({ file: '', line: null, message: `${what} failed: ${errorMessage(error)}` });
    return fallback;
  }
}
