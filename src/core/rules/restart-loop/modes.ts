import { groupBy } from '../../model/collections';
import { downAt, endedByItself, type EventKind, type Life } from '../../cluster/units';

/** Names are those of the unit model wherever it has the mode. */
export const MODES = {
  'fast-exit': 'exits at once',
  crash: 'exits with an error',
  killed: 'is killed by a signal',
  'out-of-memory': 'runs out of memory',
  'clean-exit': 'exits with status 0',
  'failed-command': 'fails in a command run before or after it',
  'never-ready': 'times out before it is ready',
  'hung-start': 'hangs at start',
  'hung-start-pre': 'hangs in ExecStartPre=',
  'hung-stop-post': 'hangs in ExecStopPost=',
  watchdog: 'misses its watchdog',
  'slow-start-then-watchdog': 'starts slowly, then misses its watchdog',
  'runtime-limit': 'reaches RuntimeMaxSec=',
  'manual-restarts': 'is started again and again on request',
  unknown: 'fails',
};
export type Mode = keyof typeof MODES;

const AT_ONCE_MS = 2000;
const SLOW_START_MS = 10_000;

/** The way in which most of these starts ended, and the first that ended so. */
export function commonMode(lives: readonly Life[]): { mode: Mode; example: Life | null } {
  const failing = lives.filter(endedByItself);
  const [most] = [...groupBy(failing, failureMode)].sort((a, b) => b[1].length - a[1].length);
  if (most) return { mode: most[0], example: most[1][0]! };
  return { mode: lives.length > 1 ? 'manual-restarts' : 'unknown', example: null };
}

export function failureMode(life: Life): Mode {
  const { start, ready, end, faults } = life;
  const fault = (kind: EventKind): string | undefined =>
    faults.find((each) => each.kind === kind)?.detail;
  const outlived = faults
    .filter(({ kind }) => kind === 'stop-timed-out')
    .map((each) => each.detail);
  const [timeout, exit] = [fault('timed-out'), fault('exited')];

  if (fault('out-of-memory') !== undefined || end?.detail === 'oom-kill') return 'out-of-memory';
  if (outlived.includes('stop-post')) return 'hung-stop-post';
  if (fault('watchdog') !== undefined) {
    const isSlow = ready !== null && ready.clock - start.clock > SLOW_START_MS;
    return isSlow ? 'slow-start-then-watchdog' : 'watchdog';
  }
  if (timeout === 'runtime') return 'runtime-limit';
  if (timeout === 'start-pre') return 'hung-start-pre';
  if (timeout) return outlived.length > 0 ? 'hung-start' : 'never-ready';
  if (end?.kind === 'succeeded' || (!end && !exit)) return 'clean-exit';
  if (!exit) return 'unknown';
  if (/^control/i.test(exit)) return 'failed-command';
  if (/code=(?:killed|dumped)/.test(exit)) return 'killed';
  return start.clock > 0 && downAt(life)! - start.clock <= AT_ONCE_MS ? 'fast-exit' : 'crash';
}
