import { CacheWriteError } from '../artifacts';
import type { RuleFault } from '../blame';
import { errorMessage } from '../model/errors';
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
): Promise<RuleFault[]> {
  const found: RuleFault[] = [];
  const runRule = clusterByCluster(context);
  for (const rule of rules) {
    const { name } = rule;
    signal?.throwIfAborted();
    for (const placed of await guarded(`The ${name} rule`, problems, [], () => runRule(rule))) {
      found.push({ rule: name, ...placed });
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
