import { uniqueBy } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import type { TestResult } from '../../model/tests';
import type { Store } from '../../store/store';
import { fullUnitName } from '../../systemd';
import type { Rule, RuleContext } from '../unported';
import { expectationOf, type Expectation } from './expectation';
import { hasFailed, liesUnder, mentions, testOwning } from './lanes';
import { downAt, endedByItself, historyOf, type Life } from './lives';
import { loopOf, upMs } from './loop';
import { standstillDraft } from './no-restart-finding';
import { MANAGER, readTracks, type Track } from './tracks';

/** A test that waited for a unit to fail, while the journal shows the unit running undisturbed. */
export interface Standstill {
  test: TestResult;
  expectation: Expectation;
  track: Track;
  life: Life;
  reload: FullRecord | null;
  /** `sudo`'s line for a `systemctl start` that came while the unit was up. */
  request: FullRecord | null;
}

/** A script's own clock and the journal's differ by its polling interval. */
const MOST_OF_THE_WAIT = 0.9;

export const noRestartRule: Rule = {
  name: 'no-restart',
  description: 'A test waited for a systemd unit to fail, but the journal shows no new start.',
  phrases: ['Reloading'],
  run: async (context) => (await context.shared(findStandstills)).map(standstillDraft),
};

export async function findStandstills({ store, tests }: RuleContext): Promise<Standstill[]> {
  const found: Standstill[] = [];
  for (const test of tests.filter(hasFailed)) {
    const expectation = test.kind === 'test' ? expectationOf(test) : null;
    if (!expectation || (expectation.state ?? 'active') !== 'active') continue;
    const track = await trackOfTest(store, test, tests, expectation.units);
    const life = track && undisturbedLife(track, expectation, test);
    if (!life) continue;
    const [reload, request] = [
      await reloadDuring(store, life, track),
      await requestDuring(store, life, track),
    ];
    found.push({ test, expectation, track, life, reload, request });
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

async function requestDuring(store: Store, life: Life, track: Track): Promise<FullRecord | null> {
  const { file, node } = life.start.record;
  // In a journal of whole seconds, the request that began this start may share its second.
  const [from, to] = [life.ready!.clock + 1, downAt(life) ?? track.seenUntil];
  const commands = await store.find({ file, node, program: 'sudo', from, to });
  const startsUnit = ({ message }: FullRecord): boolean => {
    const words = /COMMAND=\S*systemctl (.*)/.exec(message)?.[1]?.split(/\s+/) ?? [];
    return words.includes('start') && words.map(fullUnitName).includes(track.unit);
  };
  return commands.findLast(startsUnit) ?? null;
}
