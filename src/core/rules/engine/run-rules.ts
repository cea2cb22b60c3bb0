import { createHash } from 'node:crypto';
import { groupBy } from '../../model/collections';
import { CacheWriteError } from '../../artifacts';
import { messageOf } from '../../model/errors';
import type { Job, Problem } from '../../model/files';
import type { Finding, FindingDraft } from '../../model/findings';
import type { TestResult } from '../../model/tests';
import { CacheDamage } from '../../store/pack';
import type { Store } from '../../store/store';
import type { Rule, RuleContext } from '../unported';

export function createContext(
  store: Store,
  job: Job,
  tests: readonly TestResult[],
  findings: readonly Finding[] = [],
): RuleContext {
  const results = new Map<unknown, Promise<unknown>>();
  const context: RuleContext = {
    store,
    job,
    tests,
    findings,
    shared<Result>(analysis: (context: RuleContext) => Promise<Result>): Promise<Result> {
      if (!results.has(analysis)) results.set(analysis, analysis(context));
      return results.get(analysis) as Promise<Result>;
    },
  };
  return context;
}

/** Returns what the rules find, in their order. One that throws becomes one problem. */
export async function runRules(
  rules: readonly Rule[],
  context: RuleContext,
  problems: Problem[],
  signal?: AbortSignal,
): Promise<Finding[]> {
  const earlier = context.findings;
  const found: { draft: FindingDraft; finding: Finding }[] = [];
  for (const rule of rules) {
    signal?.throwIfAborted();
    const drafts = await guarded(`The ${rule.name} rule`, problems, [], () => rule.run(context));
    const taken = context.findings.filter((finding) => finding.rule === rule.name).length;
    drafts.forEach((draft, index) => {
      found.push({ draft, finding: complete(draft, rule.name, taken + index + 1) });
    });
    context.findings = [...earlier, ...found.map(({ finding }) => finding)];
  }
  const byKey = groupBy(found, ({ draft }) => draft.key);
  const ids = new Set(context.findings.map(({ id }) => id));
  for (const { draft, finding } of found) {
    const causes = (draft.causedByKeys ?? []).flatMap(
      (key) => byKey.get(key)?.map((cause) => cause.finding.id) ?? (ids.has(key) ? key : []),
    );
    finding.causedBy = [...new Set(causes)].filter((id) => id !== finding.id);
  }
  return found.map(({ finding }) => finding);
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
    problems.push({ file: '', line: null, message: `${what} failed: ${messageOf(error)}` });
    return fallback;
  }
}

function complete(draft: FindingDraft, rule: string, number: number): Finding {
  const digest = createHash('sha1').update(JSON.stringify(draft.identity)).digest('hex');
  return {
    id: `${rule}-${number}`,
    rule,
    severity: draft.severity,
    signature: `${rule}:${digest.slice(0, 12)}`,
    title: draft.title,
    summary: draft.summary,
    facts: draft.facts,
    evidence: draft.evidence,
    sources: [],
    confidence: draft.confidence,
    range: draft.range,
    nextSteps: draft.nextSteps,
    subjects: draft.subjects ?? [],
    unknowns: draft.unknowns ?? [],
    alternative: draft.alternative ?? null,
    explains: draft.explains ?? [],
    involves: draft.involves ?? [],
    causedBy: [],
    hints: draft.hints ?? [],
    sections: draft.sections ?? [],
    chart: draft.chart ?? null,
    spans: draft.spans ?? [],
    queries: draft.queries ?? [],
  };
}
