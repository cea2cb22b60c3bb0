import { groupBy } from '../../../model/collections';
import type { FindingDraft, Section } from '../../../model/findings';
import { during, quote } from '../../../model/query-text';
import type { TestResult } from '../../../model/tests';
import { shorten } from '../../../model/text';
import { formatClock, toIso } from '../../../model/time';
import type { Rule, RuleContext } from '../../unported';
import { apiFaultOf } from '../api-faults';
import { rangeOf, SECOND, strongest, wholeSeconds, writerOf } from '../records';
import { testsRunningAt } from '../test-times';
import { describeOutages } from './describe';
import { apiHistory, type ApiHistory, type Outage, outageAt, OUTAGE_PHRASES } from './find';
import { outageSpan } from './spans';

const MAX_ROWS = 50;
const LASTING = 60 * SECOND;

export const outageRule: Rule = {
  name: 'api-outage',
  description: 'Times when an API server was down or served a certificate that clients rejected.',
  phrases: OUTAGE_PHRASES,
  async run(context) {
    const history = await context.shared(apiHistory);
    if (history.outages.length === 0) return [];
    const victims = groupBy(
      context.tests.filter(({ status }) => status === 'failed' || status === 'flaky'),
      (test) => outageInFailure(test, history)?.key,
    );
    return Array.from(
      groupBy(history.outages, ({ key }) => key),
      ([key, outages]) => draftOf(outages, victims.get(key) ?? [], history, context),
    );
  },
};

/** A test is a victim only if its own failure says that it could not use the API. */
function outageInFailure({ failure, end }: TestResult, history: ApiHistory): Outage | undefined {
  const fault = failure === null || end === null ? null : apiFaultOf(failure);
  const outage = fault && end !== null ? outageAt(history, end, fault.cause) : undefined;
  // What only clients saw explains nothing if the one client was the test.
  return outage?.server || outage?.complaints.some(({ record }) => record.pod ?? record.unit)
    ? outage
    : undefined;
}

function draftOf(
  outages: Outage[],
  victims: TestResult[],
  history: ApiHistory,
  context: RuleContext,
): FindingDraft {
  const { key, kind, server } = outages[0]!;
  const { causedByKeys = [], ...words } = describeOutages(outages, history);
  const range = rangeOf(outages.flatMap(({ from, to }) => [from, to]))!;
  const failedTest = victims.some(({ status, informing }) => status === 'failed' && !informing);
  const didHarm =
    victims.length > 0 ||
    outages.some(
      ({ downtime, complaints }) =>
        kind !== 'refused' && (complaints.length > 0 || downtime?.how !== 'stopped'),
    );
  const stillDown = isStillDown(outages.at(-1)!, context);
  const phrase = kind === 'certificate' ? 'x509' : 'connection refused';
  const unitLoops = context.findings.filter(
    ({ rule, facts, range: loop }) =>
      rule === 'restart-loop' &&
      facts.unit === server?.unit &&
      outages.some(({ from, to }) => loop && loop.from <= (to ?? Infinity) && loop.to >= from),
  );
  return {
    ...words,
    key,
    causedByKeys: [...causedByKeys, ...unitLoops.map(({ id }) => id)],
    severity: failedTest || stillDown ? 'error' : didHarm ? 'warning' : 'info',
    facts: {
      kind,
      node: server?.node ?? null,
      unit: server?.unit ?? null,
      stillDown,
      outages: outages.map(({ from, to, downtime }) => ({
        from: toIso(from),
        to: toIso(to),
        durationSec: to === null ? null : Math.round((to - from) / SECOND),
        how: downtime?.how ?? null,
      })),
    },
    evidence: strongest([
      ...victims.slice(0, 2).map(({ file, line, end, name }) => ({
        file,
        line,
        time: end,
        label: `${shorten(name, 80)} failed because it could not use the API`,
      })),
      ...words.evidence,
    ]),
    range,
    explains: victims.map(({ id }) => id),
    hints: victims.slice(0, MAX_ROWS).map(({ id }) => ({
      kind: 'test',
      testId: id,
      role: 'failing',
      message: `This test could not use the API. ${words.title}`,
    })),
    sections: [tableOf(outages, context)],
    spans: outages.map(outageSpan),
    queries: [{ label: 'What clients logged', query: `${quote(phrase)} ${during(range)}` }],
  };
}

/** A log that ends at a stop may only mark the cluster's teardown: clients must go on failing. */
function isStillDown({ to, from, complaints }: Outage, { store }: RuleContext): boolean {
  const last = complaints.at(-1)?.time ?? from;
  return to === null && last - from > LASTING && (store.range?.to ?? last) - last < LASTING;
}

function tableOf(outages: Outage[], { tests }: RuleContext): Section {
  const rows = outages.slice(0, MAX_ROWS).map((outage) => {
    const { from, to, complaints } = outage;
    const { at, tone } = outageSpan(outage);
    const clients = [...new Set(complaints.map(({ record }) => writerOf(record)))];
    const running = testsRunningAt(tests, from);
    const cells = [
      formatClock(from),
      to === null ? 'unknown' : formatClock(to),
      to === null ? 'unknown' : wholeSeconds(to - from),
      running.length > 1 ? `${running.length} tests` : (running[0]?.name ?? ''),
      shorten(clients.join(', '), 120),
    ];
    return { cells, tone, at };
  });
  const columns = ['From', 'To', 'Length', 'Began during', 'Clients that failed'];
  return { title: 'Outages', columns, rows };
}
