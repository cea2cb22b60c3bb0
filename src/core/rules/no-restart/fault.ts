import { unitSubject } from '../../cluster/units';
import type { Span } from '../../model/charts';
import { citeEach, markAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { formatClock } from '../../model/time';
import { profileOfLane } from '../../systemd';
import { laneChart } from '../shared/page';
import { journalQuery, laneName, didNotFailPatterns } from '../shared/units';
import type { Nudge, Standstill } from './standstill';

export function describeStandstill(standstill: Standstill): Fault {
  const { track, life, until, reload, request } = standstill;
  const { unit, host } = track;
  const { clock: from, record: ready } = life.ready!;
  const upSec = Math.round((until - from) / 1000);
  const shows = `${unit} stayed up for ${formatSeconds(upSec)} from ${formatClock(from)} with no new start`;
  const up = { ...markAt(ready, from, 'up, with no restart', 'good'), to: until };
  const message = `In this run ${shows}.`;
  const advice = `systemctl restart ${unit}: start does nothing to an active unit.`;
  const mark = (nudge: Nudge | undefined, effect: string): Span[] =>
    nudge ? [markAt(nudge.record, nudge.time, effect, 'warning')] : [];
  return {
    title: `${unit} stayed up and never restarted`,
    summary: request
      ? `systemctl start did nothing, because the unit was already active: ${shows}.`
      : `The journal shows no restart loop: ${shows}.`,
    identity: [unit],
    facts: {
      ...{ unit, node: host, upSec },
      profile: profileOfLane(ready.file)?.name ?? null,
    },
    testFacts: ['failingTest', 'waitSec'],
    evidence: citeEach([
      [request?.record, 'A start is requested while the unit is active'],
      [ready, 'Its last start'],
      [reload?.record, 'Unit files are reloaded, which restarts nothing'],
      [life.stopRequest?.record, 'It is still up when it is asked to stop'],
    ]),
    nextSteps: [
      request
        ? `After injecting the fault, use ${advice}`
        : `If the script injects a fault and then runs systemctl start, use ${advice}`,
      'Assert that InvocationID has changed before waiting for failed.',
    ],
    subjects: [unitSubject(track)],
    range: { from, to: until },
    ending: 'unknown',
    commonplace: true,
    explains: 'by-symptom',
    symptoms: didNotFailPatterns(unit).map((patterns) => ({
      patterns: [...patterns, /^(?![^]*\b(?:is|still|got) \W?activating\b)/],
      shows: `that ${unit} stayed active`,
      seenBy: 'anyone',
      held: 'throughout-its-wait',
    })),
    certainty: request
      ? { level: 'high', reason: 'The journal has the start command, and no start after it.' }
      : {
          level: 'medium',
          reason: 'The unit was not started again. Only the script can show why.',
        },
    ...(!request && {
      unknowns: ['systemd logs nothing for a start that does nothing. The script would show one.'],
      alternative: `The script never reached its start command, or its fault did not apply to ${unit}.`,
    }),
    hints: [{ kind: 'script', unit, codes: ['start-after-fault'], message }],
    chart: laneChart(`${unit} after its last start`, [
      { label: unit, spans: [up] },
      { label: 'daemon-reload', spans: mark(reload, 'restarts nothing') },
      { label: 'systemctl start', spans: mark(request, 'does nothing') },
    ]),
    spans: [{ ...up, group: 'restarts', lane: laneName(track) }],
    queries: [journalQuery(track)],
  };
}
