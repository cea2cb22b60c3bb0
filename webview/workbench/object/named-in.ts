import type { ObjectLinksRequest } from '../../../src/core/model/browsing';
import type { FullRecord } from '../../../src/core/model/records';
import type { Subject } from '../../../src/core/model/subjects';
import type { FindingPage } from '../../../src/extension/workbench/protocol';

/** The conclusion comes first, and so do the objects that it names. */
export function namedInFinding({ finding, failed, culprits }: FindingPage): ObjectLinksRequest {
  const { title, summary, evidence, nextSteps, sections, subjects, range } = finding;
  const texts = [
    ...[summary, title, ...evidence.map(({ label }) => label), ...nextSteps],
    ...failed.flatMap(({ reason, cause }) => [reason?.text, cause?.grounds]),
    ...culprits.map(({ deed }) => deed),
    ...sections.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells)),
    ...[...finding.unknowns, finding.alternative, finding.confidence.reason],
    ...evidence.map(({ excerpt }) => excerpt),
  ].flatMap((text) => text || []);
  return { texts: [...new Set(texts)], about: subjects, time: range?.to, file: evidence[0]?.file };
}

/** `message` is the record's, as it is shown. */
export function namedInRecord(record: FullRecord, message: string): ObjectLinksRequest {
  const { namespace = null, time, file } = record;
  const about = [
    { kind: record.kind ?? record.resource, namespace, name: record.name },
    { kind: 'Pod', namespace, name: record.pod },
    { kind: 'Node', namespace: null, name: record.node },
    { kind: 'Namespace', namespace: null, name: namespace },
  ].filter(({ kind, name }) => kind && name) as Subject[];
  return { texts: [message], about, time, file };
}
