import type { Chart, Span, Tone } from '../model/charts';
import { pointAt } from '../model/cite';
import { groupBy } from '../model/collections';
import { formatSeconds } from '../model/text';
import type { RunTest } from '../tests/run-test';
import { chainFrom } from './traced-fault';
import { failureTime } from './timing';
import type { TestLink } from './test-link';
import { measureWait } from './waits';

/** Draws a fault's lanes under those of the tests and faults that it is joined to, with the wait. */
export function chartAgainstTests({ test, traced, culprit }: TestLink): Chart | undefined {
  const { fault } = traced;
  const { chart } = fault;
  if (!fault.testLanes || chart?.kind !== 'lanes') return chart;
  const causes = chainFrom(traced).flatMap(({ fault: cause }) =>
    cause === fault ? [] : (cause.spans ?? []),
  );
  const lanes = [
    { label: 'Tests', spans: [...testSpan(culprit?.test, 'warning'), ...testSpan(test, 'bad')] },
    ...Array.from(
      groupBy(causes.reverse(), ({ lane }) => lane),
      ([label, spans]) => ({ label, spans: spans.reverse() }),
    ),
    ...chart.lanes,
  ];
  const [{ waitSec }, to] = [measureWait(test, fault), failureTime(test)];
  const bands = [...chart.bands];
  if (waitSec && to) {
    const label = `${formatSeconds(waitSec)} wait`;
    bands.push({
      label,
      from: to - waitSec * 1000,
      to,
      tone: 'warning',
      estimated: test.timesEstimated,
    });
  }
  return { ...chart, lanes: lanes.filter(({ spans }) => spans.length > 0), bands };
}

function testSpan(test: RunTest | undefined, tone: Tone): Span[] {
  if (!test?.start) return [];
  const { name: label, start: from, end: to, timesEstimated: estimated } = test;
  return [{ label, from, to, tone, estimated, at: pointAt(test) }];
}
