import { uniqueBy } from '../../model/collections';
import type { FindingDraft } from '../../model/findings';
import { term } from '../../model/query-text';
import type { FullRecord } from '../../model/records';
import type { TestResult } from '../../model/tests';
import { formatSeconds, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Store } from '../../store/store';
import { profileOfLane } from '../../systemd';
import { cite, type Rule, type RuleContext } from '../rule';
import { expectationOf, type Expectation } from './expectation';
import { hasFailed, liesUnder, mentions, testOwning } from './lanes';
import { downAt, endedByItself, historyOf, type Life } from './lives';
import { loopOf, upMs } from './loop';
import { MANAGER, readTracks, type Track } from './tracks';

/** A test that waited for a unit to fail, while the journal shows the unit running undisturbed. */
interface Standstill {
  test: TestResult;
  expectation: Expectation;
  track: Track;
  life: Life;
  reload: FullRecord | null;
}

/** A script's own clock and the journal's differ by its polling interval. */
const MOST_OF_THE_WAIT = 0.9;

export const noRestartRule: Rule = {
  name: 'no-restart',
  description: 'A test waited for a systemd unit to fail, but the journal shows no new start.',
  phrases: ['Reloading'],
  run: async (context) => (await context.shared(findStandstills)).map(draftOf),
};

export async function findStandstills({ store, tests }: RuleContext): Promise<Standstill[]> {
  const found: Standstill[] = [];
  for (const test of tests.filter(hasFailed)) {
    const expectation = test.kind === 'test' ? expectationOf(test) : null;
    if (!expectation || (expectation.state ?? 'active') !== 'active') continue;
    const track = await trackOfTest(store, test, tests, expectation.units);
    const life = track && undisturbedLife(track, expectation, test);
    if (life)
      found.push({
        test,
        expectation,
        track,
        life,
        reload: await reloadDuring(store, life, track),
      });
  }
  return found;
}

/** From the test's own folder, else the host that it names, else the only host with the unit. */
async function trackOfTest(
  store: Store,
  test: TestResult,
  tests: readonly TestResult[],
  units: string[],
): Promise<Track | null> {
  const logs = store.files.filter(({ source }) => source === 'journal' || source === 'log');
  const own = logs.filter(({ path }) => liesUnder(path, test) && testOwning(path, tests) === test);
  const shared = (): typeof logs => logs.filter(({ path }) => !testOwning(path, tests));
  const files = (own.length > 0 ? own : shared()).map(({ path }) => path);
  const tracks = (await readTracks(store, units, files)).filter(({ events }) =>
    files.includes(events[0]!.record.file),
  );
  const unit = units.find((name) => tracks.some((track) => track.unit === name));
  const ofUnit = tracks
    .filter((track) => track.unit === unit)
    .sort((a, b) => a.seenUntil - b.seenUntil);
  const named = ofUnit.filter(({ host }) => host && mentions(test.failure ?? '', host));
  if (named.length > 0) return named.at(-1)!;
  // A flaky test failed on its first machine and passed on its last.
  if (own.length > 0) return ofUnit.at(test.status === 'flaky' ? 0 : -1) ?? null;
  return uniqueBy(ofUnit, ({ host }) => host).length === 1 ? ofUnit.at(-1)! : null;
}

/** Earlier steps of a scenario may have killed the unit on purpose, so only what follows counts. */
function undisturbedLife(
  track: Track,
  { waitSec, state }: Expectation,
  test: TestResult,
): Life | null {
  const { lives } = historyOf(track.events);
  const loop = loopOf(track);
  const waitMs = MOST_OF_THE_WAIT * (waitSec ?? 0) * 1000;
  if (loop) {
    const loopMs = (loop.looped.at(-1)?.start.clock ?? 0) - (loop.looped[0]?.start.clock ?? 0);
    const mayBeTheTests = waitSec === null || state === null || loopMs >= waitMs / 2;
    if (mayBeTheTests || loop.outcome !== 'recovered') return null;
  }
  const overlapsTest = (life: Life): boolean =>
    test.start === null || test.timesEstimated || (downAt(life) ?? track.seenUntil) >= test.start;
  const [longest] = lives
    .slice(lives.findLastIndex(endedByItself) + 1)
    .filter((life) => upMs(life, track.seenUntil) > waitMs && overlapsTest(life))
    .sort((a, b) => upMs(b, track.seenUntil) - upMs(a, track.seenUntil));
  return longest ?? null;
}

/** The last `daemon-reload` that the unit ran on through. */
async function reloadDuring(store: Store, life: Life, track: Track): Promise<FullRecord | null> {
  const { file, node } = life.start.record;
  const [from, to] = [life.start.clock, downAt(life) ?? track.seenUntil];
  const found = await store.find({
    file,
    node,
    program: MANAGER,
    phrases: ['Reloading'],
    from,
    to,
  });
  const reloads = found.filter(({ message }) => /^Reloading\.*$/.test(message.trim()));
  const waits = reloads.map(({ time }, index) => (reloads[index + 1]?.time ?? to) - time!);
  // The one before the longest silence, since cleaning up reloads too.
  return reloads[waits.indexOf(waits.reduce((a, b) => Math.max(a, b), 0))] ?? null;
}

function draftOf({ test, expectation, track, life, reload }: Standstill): FindingDraft {
  const { unit, host, seenUntil, events } = track;
  const { waitSec } = expectation;
  const upSec = Math.round(upMs(life, seenUntil) / 1000);
  const ready = life.ready!.record;
  const range = ready.time === null ? null : { from: ready.time, to: downAt(life) ?? seenUntil };
  const since = range ? ` from ${formatClock(range.from)}` : '';
  const shows = `${unit} stayed up for ${formatSeconds(upSec)}${since} with no new start`;
  const earlier = events.filter(({ kind }) => kind === 'scheduled').length;
  const up = range && {
    ...range,
    label: 'up, with no restart',
    tone: 'good' as const,
    at: { file: ready.file, line: ready.line },
  };
  const reloaded = reload && {
    label: 'daemon-reload',
    from: reload.time!,
    to: null,
    tone: 'warning' as const,
    at: { file: reload.file, line: reload.line },
  };
  return {
    severity: test.status === 'failed' ? 'error' : 'warning',
    title: `${unit} never restarted while the test waited for it to fail`,
    summary: `The journal shows no restart loop during the wait: ${shows}, so a fault that acts at start never ran.`,
    identity: [unit],
    facts: {
      unit,
      node: host,
      test: test.name,
      upSec,
      waitSec,
      earlierRestarts: earlier,
      profile: profileOfLane(ready.file)?.name ?? null,
    },
    evidence: [
      cite(ready, 'The last start before the wait'),
      ...(reload ? [cite(reload, 'Unit files are reloaded, which restarts nothing')] : []),
      ...(life.stopRequest
        ? [
            cite(
              life.stopRequest.record,
              `Still up ${formatSeconds(upSec)} after its start, when it is asked to stop`,
            ),
          ]
        : []),
      {
        file: test.file,
        line: test.line,
        label: 'What the test expected',
        excerpt: shorten(expectation.line, 300),
      },
    ],
    confidence: {
      level: 'medium',
      reason:
        'The journal shows that the unit was not started again. Only the script can show why.',
    },
    range,
    nextSteps: [
      `If the script injects a fault and then runs systemctl start, use systemctl restart ${unit}: start does nothing to an active unit.`,
      'After injecting the fault, assert that InvocationID has changed before waiting for failed.',
    ],
    unknowns: [
      'The journal does not record a start request that did nothing. The test script would show it.',
    ],
    alternative: `The script never reached its start command, or its fault did not apply to ${unit}.`,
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
    sections:
      earlier > 0
        ? [
            {
              title: 'Earlier in the same boot',
              columns: ['Event'],
              rows: [
                {
                  cells: [
                    `${plural(earlier, 'automatic restart')}, all before the unit's last start`,
                  ],
                },
              ],
            },
          ]
        : [],
    chart: up
      ? {
          kind: 'lanes',
          title: `${unit} during the wait`,
          lanes: [
            { label: unit, spans: [up] },
            ...(reloaded ? [{ label: 'systemd', spans: [reloaded] }] : []),
          ],
          bands: [],
        }
      : undefined,
    spans: up ? [{ ...up, group: 'restarts', lane: host ? `${unit} on ${host}` : unit }] : [],
    queries: [
      { label: `Journal of ${unit}`, query: `${term('file', ready.file)} ${term('unit', unit)}` },
    ],
  };
}
