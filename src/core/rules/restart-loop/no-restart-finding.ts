import type { LaneChart, Span } from '../../model/charts';
import type { Evidence, FindingDraft } from '../../model/findings';
import { term } from '../../model/query-text';
import type { FullRecord } from '../../model/records';
import { formatSeconds, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import { profileOfLane } from '../../systemd';
import { cite } from '../unported';
import { downAt } from './lives';
import { upMs } from './loop';
import type { Standstill } from './no-restart';

export function standstillDraft(standstill: Standstill): FindingDraft {
  const { test, expectation, track, life, request } = standstill;
  const { unit, host, seenUntil } = track;
  const { file, line, time } = life.ready!.record;
  const upSec = Math.round(upMs(life, seenUntil) / 1000);
  const range = time === null ? null : { from: time, to: downAt(life) ?? seenUntil };
  const shows = `${unit} stayed up for ${formatSeconds(upSec)}${range ? ` from ${formatClock(range.from)}` : ''} with no new start`;
  const up: Span | null = range && {
    ...range,
    label: 'up, with no restart',
    tone: 'good',
    at: { file, line },
  };
  const advice = `systemctl restart ${unit}: start does nothing to an active unit.`;
  return {
    severity: test.status === 'failed' ? 'error' : 'warning',
    title: `${unit} never restarted while the test waited for it to fail`,
    summary: request
      ? `systemctl start did nothing, because the unit was already active: ${shows}.`
      : `The journal shows no restart loop during the wait: ${shows}.`,
    identity: [unit],
    facts: {
      unit,
      node: host,
      test: test.name,
      upSec,
      waitSec: expectation.waitSec,
      profile: profileOfLane(file)?.name ?? null,
    },
    evidence: evidenceOf(standstill),
    confidence: request
      ? { level: 'high', reason: 'The journal has the start command, and no start after it.' }
      : {
          level: 'medium',
          reason:
            'The journal shows that the unit was not started again. Only the script can show why.',
        },
    range,
    nextSteps: [
      request
        ? `After injecting the fault, use ${advice}`
        : `If the script injects a fault and then runs systemctl start, use ${advice}`,
      'Assert that InvocationID has changed before waiting for failed.',
    ],
    unknowns: request
      ? []
      : ['systemd logs nothing for a start that does nothing. The test script would show one.'],
    alternative: request
      ? undefined
      : `The script never reached its start command, or its fault did not apply to ${unit}.`,
    explains: [test.id],
    key: `no-restart:${host}:${unit}`,
    hints: [
      {
        kind: 'script',
        testId: test.id,
        unit,
        codes: ['start-after-fault'],
        message: `In this run ${shows}.`,
      },
      {
        kind: 'test',
        testId: test.id,
        role: 'failing',
        message: `Waited for ${unit} to fail, but it was never restarted.`,
      },
    ],
    chart: up ? chartOf(standstill, up) : undefined,
    spans: up ? [{ ...up, group: 'restarts', lane: host ? `${unit} on ${host}` : unit }] : [],
    queries: [
      { label: `Journal of ${unit}`, query: `${term('file', file)} ${term('unit', unit)}` },
    ],
  };
}

function evidenceOf({
  test: { file, line },
  expectation,
  life,
  reload,
  request,
}: Standstill): Evidence[] {
  const lines: [FullRecord | null | undefined, string][] = [
    [request, 'A start is requested while the unit is active'],
    [life.ready?.record, 'The last start before the wait'],
    [reload, 'Unit files are reloaded, which restarts nothing'],
    [life.stopRequest?.record, 'It is still up when it is asked to stop'],
  ];
  return [
    ...lines.flatMap(([record, label]) => (record ? cite(record, label) : [])),
    { file, line, label: 'What the test expected', excerpt: shorten(expectation.line, 300) },
  ];
}

function chartOf({ track: { unit }, reload, request }: Standstill, up: Span): LaneChart {
  const lane = (label: string, record: FullRecord | null, effect: string): LaneChart['lanes'] => {
    if (!record?.time) return [];
    const { file, line, time: from } = record;
    return [
      { label, spans: [{ label: effect, from, to: null, tone: 'warning', at: { file, line } }] },
    ];
  };
  return {
    kind: 'lanes',
    title: `${unit} during the wait`,
    lanes: [
      { label: unit, spans: [up] },
      ...lane('daemon-reload', reload, 'restarts nothing'),
      ...lane('systemctl start', request, 'does nothing'),
    ],
    bands: [],
  };
}
