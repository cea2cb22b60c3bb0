import type { FullRecord, Instant } from '../../model/records';
import type { Store } from '../../store/store';
import { SAME_MOMENT_MS } from './events';
import type { ProcessStep } from './marks';
import { LONGEST_DRAIN_MS, type Shutdown } from './shutdowns';

type Dated = ProcessStep['record'];

/** A time in which one API server did not listen, by its own log or systemd's. */
export interface Downtime {
  from: Instant;
  /** Null when the run does not show it coming back. */
  to: Instant | null;
  how: 'stopped' | 'killed' | 'crashed' | 'unknown';
  estimated: boolean;
  down: FullRecord;
  up: FullRecord | null;
  kill?: FullRecord;
  /** The graceful shutdown that it followed, as in a rollout. */
  shutdown?: Shutdown;
}

/** Beyond this, a log between two files is more likely missing than the server down. */
const LONGEST_GAP_BETWEEN_FILES_MS = 600_000;
/** Two copies of one line, and the lines of one start, lie this close together. */
const SAME_START_MS = 5000;

/** Follows the steps of one server. `reloads` are the serving certificates that it loaded while running. */
export function followProcess(
  store: Store,
  steps: readonly ProcessStep[],
  shutdowns: readonly Shutdown[],
): { downtimes: Downtime[]; reloads: Dated[] } {
  const downtimes: Downtime[] = [];
  const reloads: Dated[] = [];
  // systemd says "Started" seconds before the server listens, so it is only a fallback.
  const upStep = steps.some(({ step }) => step === 'serving') ? 'serving' : 'started';
  let serving: Dated | undefined;
  let open: Downtime | undefined;
  let isStarting = false;
  for (const { step, record } of steps.toSorted((a, b) => a.record.time - b.record.time)) {
    const { time, file } = record;
    if (step === upStep) {
      if (open && (file === open.down.file || time - open.from <= LONGEST_GAP_BETWEEN_FILES_MS)) {
        Object.assign(open, { to: time, up: record, estimated: step === 'started' });
      } else if (!open && serving) downtimes.push(...silentDeath(store, serving, record));
      [serving, open, isStarting] = [record, undefined, false];
    } else if (step === 'started') isStarting = true;
    else if (step === 'reloaded') {
      if (!open && file === serving?.file && time - serving.time > SAME_START_MS) {
        reloads.push(record);
      }
    } else if (open) {
      if (step === 'killed') Object.assign(open, { how: 'killed', kill: record });
      if (step === 'closed' && open.down.program === 'systemd') {
        Object.assign(open, { from: time, down: record });
      }
    } else if (!isStarting || step === 'closed') {
      const how = step === 'exited' ? 'crashed' : 'stopped';
      open = { from: time, to: null, how, estimated: false, down: record, up: null };
      downtimes.push(open);
    }
  }
  for (const downtime of downtimes) {
    downtime.shutdown = shutdowns.findLast(
      ({ start, end }) =>
        downtime.from >= start - SAME_MOMENT_MS && downtime.from <= end + LONGEST_DRAIN_MS,
    );
  }
  return { downtimes, reloads };
}

/** A container that was killed outright says nothing: its log ends, and the next one begins. */
function silentDeath(store: Store, earlier: Dated, up: Dated): Downtime[] {
  const from = store.files.find(({ path }) => path === earlier.file)?.range?.to ?? Infinity;
  if (up.time - earlier.time < SAME_START_MS || from >= up.time) return [];
  if (up.time - from > LONGEST_GAP_BETWEEN_FILES_MS) return [];
  return [{ from, to: up.time, how: 'unknown', estimated: true, down: earlier, up }];
}
