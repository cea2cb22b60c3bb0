// How tests, findings and clusters are told to an agent. What is not known is left out.
import { groupBy } from '../../model/collections';
import { UNEXPLAINED_RULE, type Evidence, type Finding } from '../../model/findings';
import type { Overview } from '../../model/objects';
import type { SourcePlace } from '../../model/places';
import type { Cause, TestResult } from '../../model/tests';
import { toIso } from '../../model/time';
import { listed, type Entry } from './tool';

export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function isoTime(time: number | null | undefined): string | undefined {
  return toIso(time) ?? undefined;
}

export function sourceLine(place: SourcePlace | null | undefined): string | undefined {
  return place ? `${place.file}:${place.line}` : undefined;
}

export function outlineTest(test: TestResult): object {
  const { id, name, reason, classification } = test;
  return {
    test: id,
    name,
    reason: reason ? { quoted: reason.text, file: reason.file, line: reason.line } : undefined,
    source: sourceLine(test.source),
    class: classification?.class,
    retry: classification?.retry || undefined,
    advice: classification?.advice ?? undefined,
  };
}

export function outlineCause(cause: Cause, tests: readonly TestResult[]): object {
  const { finding, confidence, grounds, culpritTest } = cause;
  const culprit = tests.find(({ name }) => name === culpritTest);
  return {
    ...{ finding, confidence, grounds },
    culprit: culprit && {
      test: culprit.id,
      name: culprit.name,
      source: sourceLine(culprit.source),
    },
  };
}

export function outlineEvidence({ label, excerpt, file, line, time }: Evidence): object {
  return { label, quoted: excerpt, file, line, time: isoTime(time) };
}

/** The title of a failure with no cause is its reason, and so the run's words, not ours. */
export function outlineTitle({ rule, title }: Pick<Finding, 'rule' | 'title'>): object {
  return rule === UNEXPLAINED_RULE ? { title: 'No cause found', quoted: title } : { title };
}

/** Up to the last closing mark, since the run's own text may hold one. */
function outlineSummary({ rule, summary }: Finding): object {
  if (rule === UNEXPLAINED_RULE) return { quoted: summary };
  const [, before, quoted, after] = /^(.*?)“(.*)”(.*)$/s.exec(summary) ?? [];
  return quoted ? { summary: `${before}[quoted]${after}`, quoted } : { summary };
}

/** With so many of its lines of evidence, steps and places in the source. */
export function outlineFinding(finding: Finding, most: number): object {
  const { id, severity, confidence, evidence, nextSteps, sources } = finding;
  return {
    ...{ finding: id, severity, ...outlineTitle(finding), ...outlineSummary(finding) },
    confidence: confidence.level,
    causedBy: unlessEmpty(finding.causedBy),
    subjects: unlessEmpty(
      finding.subjects
        .slice(0, most)
        .map(({ kind, namespace, name }) => ({ kind, namespace: namespace ?? undefined, name })),
    ),
    evidence: unlessEmpty(evidence.slice(0, most).map(outlineEvidence)),
    nextSteps: unlessEmpty(nextSteps.slice(0, most)),
    inSource: unlessEmpty(
      sources.slice(0, most).map((mark) => ({
        source: sourceLine(mark),
        [mark.kind === 'frame' || finding.rule === UNEXPLAINED_RULE ? 'quoted' : 'message']:
          mark.message,
        fix: mark.fix?.title,
      })),
    ),
  };
}

export function outlineDoubts({ alternative, unknowns }: Finding): object {
  return { alternative: alternative ?? undefined, unknowns: unlessEmpty(unknowns) };
}

function likeness({ kind, name, problem }: Record<'kind' | 'name' | 'problem', string>): string {
  return JSON.stringify([kind, name, problem]);
}

/** Each cluster in figures, then whatever in it was not well. */
export function overviewEntries(overviews: readonly Overview[]): Entry[] {
  return overviews.flatMap(({ cluster, version, platform, nodes, operators, unwell }) => {
    const where = { cluster: cluster || undefined };
    const badNodes = nodes.filter(
      ({ status, problems }) => status !== 'Ready' || problems.length > 0,
    );
    const troubles = [
      ...badNodes.map((node) => ({
        ...node,
        kind: 'Node',
        problem: [node.status, ...node.problems].join(', '),
      })),
      ...operators.flatMap((operator) =>
        operator.problems.length > 0
          ? { ...operator, kind: 'ClusterOperator', problem: operator.problems.join(', ') }
          : [],
      ),
    ].map((each) => ({ ...each, namespace: null }));
    return [
      ...listed('clusters', [
        { ...where, version, platform, nodes: nodes.length, operators: operators.length },
      ]),
      ...listed(
        'unwell',
        // OLM copies an object into every namespace.
        Array.from(groupBy([...troubles, ...unwell], likeness).values(), ([first, ...copies]) => {
          const { kind, namespace, name, problem, file, line } = first!;
          return {
            ...{ ...where, kind, namespace: namespace ?? undefined, name },
            ...{ quoted: problem, file, line, otherNamespaces: copies.length || undefined },
          };
        }),
      ),
    ];
  });
}
