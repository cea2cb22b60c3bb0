import { createHash } from 'node:crypto';
import { uniqueBy } from '../model/collections';
import type { Finding, FindingDraft } from '../model/findings';

const MAX_SUBJECTS = 100;

/** Gives a draft its id and signature, and a value for all that it left out. */
export function completeFinding(draft: FindingDraft, rule: string, id: string): Finding {
  const digest = createHash('sha1').update(JSON.stringify(draft.identity)).digest('hex');
  return {
    id,
    rule,
    severity: draft.severity,
    signature: `${rule}:${digest.slice(0, 12)}`,
    title: draft.title,
    summary: draft.summary,
    facts: draft.facts,
    subjects: (draft.subjects ?? [])
      .slice(0, MAX_SUBJECTS)
      .map(({ kind, namespace, name, cluster, group, uid, node }) => ({
        ...{ kind, namespace, name },
        ...(cluster && { cluster }),
        ...(group && { group }),
        ...(uid && { uid }),
        ...(node && { node }),
      })),
    evidence: uniqueBy(draft.evidence, ({ file, line, time }) => `${file}:${line}:${time ?? ''}`),
    sources: [],
    confidence: draft.confidence,
    range: draft.range,
    nextSteps: draft.nextSteps,
    unknowns: draft.unknowns ?? [],
    alternative: draft.alternative ?? null,
    explains: draft.explains ?? [],
    involves: draft.involves ?? [],
    causedBy: draft.causedBy ?? [],
    hints: draft.hints ?? [],
    sections: draft.sections ?? [],
    chart: draft.chart ?? null,
    spans: draft.spans ?? [],
    queries: draft.queries ?? [],
  };
}
