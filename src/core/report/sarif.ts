import { uniqueBy } from '../model/collections';
import type { Finding, Json } from '../model/findings';
import { mapText } from '../model/map-text';
import type { Triage } from '../model/run';
import type { Anonymize } from './anonymize';
import { sarifLog, type SarifPlace, type SarifResult } from './sarif-log';

/** Findings as SARIF: located in the source where that is known, else at their first evidence. */
export function triageSarif({ findings }: Triage, anonymize: Anonymize): object {
  const rules = uniqueBy(findings, ({ rule }) => rule).map(({ rule }) => ({
    id: rule,
    summary: rule[0]!.toUpperCase() + rule.slice(1).replaceAll('-', ' ').replace(/^pi\b/, 'PI'),
  }));
  return sarifLog(
    rules,
    findings.map((finding) => resultOf(finding, anonymize)),
  );
}

function resultOf(finding: Finding, anonymize: Anonymize): SarifResult {
  // SARIF reads `[text](target)` in a message as a link.
  const message = (text: string): string => anonymize(text).replaceAll('](', ']\u200b(');
  const sources = finding.sources.map((mark) => ({ ...mark, message: message(mark.message) }));
  const evidence = finding.evidence.map(({ file, line, label, excerpt }): SarifPlace => ({
    file: anonymize(file),
    line: Math.max(1, line),
    message: message(excerpt ? `${label}: ${excerpt}` : label),
    base: 'RUN',
  }));
  const [first, ...related] = [...sources, ...evidence];
  const { confidence, nextSteps, unknowns, alternative, facts } = finding;
  return {
    rule: finding.rule,
    severity: finding.severity,
    message: message([`${finding.title}.`, finding.summary, ...nextSteps.slice(0, 1)].join('\n')),
    locations: first ? [first] : [],
    related,
    fingerprint: finding.signature,
    fixes: finding.sources.flatMap(({ fix, ...place }) =>
      fix ? { title: fix.title, replacements: [{ ...place, newText: fix.newText }] } : [],
    ),
    properties: {
      signature: finding.signature,
      ...mapText({ confidence, nextSteps, unknowns, alternative }, anonymize),
      facts: hideFacts(facts, anonymize),
    },
  };
}

/** A fact may be a table whose keys are nodes or addresses. */
function hideFacts(value: Json, anonymize: Anonymize): Json {
  if (typeof value !== 'object' || value === null) return mapText(value, anonymize);
  if (Array.isArray(value)) return value.map((item) => hideFacts(item, anonymize));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [anonymize(key), hideFacts(item, anonymize)]),
  );
}
