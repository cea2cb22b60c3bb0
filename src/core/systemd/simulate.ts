import { attempt, restartDelay, SPAWN_SEC, TIMER_SLACK_SEC, type Attempt } from './attempt';
import type { Behaviour, Phase, Result } from './behaviour';
import { firesOnEveryFailure, isLimited, type Settings } from './settings';
import { stopService } from './stop';

/** What a script does to the unit. `start` and `restart` wait for the job unless `noBlock`. */
export type Step =
  | { do: 'start' | 'restart'; noBlock?: boolean }
  | { do: 'stop' | 'reset-failed' | 'daemon-reload' }
  /** Ends the main process with a signal such as `KILL`. */
  | { do: 'kill'; signal: string }
  | { do: 'sleep'; sec: number }
  /** Takes effect at the next start, as when a fault is injected. */
  | { do: 'behave'; behaviour: Behaviour };

/** Times are seconds from the first step. */
export interface Simulation {
  starts: number[];
  refusals: number[];
  /** When the last step ended. */
  state: 'inactive' | 'running' | 'auto-restart' | 'failed';
  result: Result | 'start-limit-hit';
  restartCounter: number;
  onFailureFired: number;
  elapsedSec: number;
}

const RELOAD_KEEPS_COUNT_SINCE = 255;
const EAGER_MANUAL_START_SINCE = 257;
/** Ends a wait that would otherwise never return, such as a day of 250 ms cycles. */
const MAX_STARTS = 100_000;

/** Plays `steps` against a unit that begins inactive, with timers as late as on an idle manager. */
export function simulate(
  unit: { settings: Settings; profile: { version: number } },
  behaviour: Behaviour,
  steps: readonly Step[],
): Simulation {
  const service = new Service(unit.settings, unit.profile.version, behaviour);
  for (const step of steps) service.perform(step);
  return service.seen;
}

/** Plays `steps` against a healthy unit that was started long ago. -1 if no start is refused. */
export function firstRefusedStep(
  { settings, profile }: Parameters<typeof simulate>[0],
  steps: readonly Step[],
): number {
  const healthy = settings.Type === 'oneshot' ? { exit: { afterSec: 0, status: 0 } } : {};
  const service = new Service(settings, profile.version, { readyAfterSec: 0, ...healthy });
  service.perform({ do: 'start' });
  service.perform({ do: 'reset-failed' });
  return steps.findIndex((step) => {
    service.perform(step);
    return service.seen.refusals.length > 0;
  });
}

class Service {
  readonly seen: Simulation = {
    starts: [],
    refusals: [],
    state: 'inactive',
    result: 'success',
    restartCounter: 0,
    onFailureFired: 0,
    elapsedSec: 0,
  };
  private window: { openedAt: number; starts: number } | null = null;
  private current: { attempt: Attempt; behaviour: Behaviour } | null = null;
  /** When the run or the restart delay ends. */
  private dueAt = Infinity;

  constructor(
    private readonly settings: Settings,
    private readonly version: number,
    private behaviour: Behaviour,
  ) {}

  perform(step: Step): void {
    switch (step.do) {
      case 'sleep':
        return this.advanceTo(this.seen.elapsedSec + step.sec);
      case 'behave':
        this.behaviour = step.behaviour;
        return;
      case 'daemon-reload':
        if (this.version < RELOAD_KEEPS_COUNT_SINCE) this.window = null;
        return;
      case 'reset-failed':
        this.window = null;
        this.seen.restartCounter = 0;
        this.seen.result = 'success';
        if (this.seen.state === 'failed') this.seen.state = 'inactive';
        return;
      case 'kill': {
        const exit = { afterSec: 0, status: step.signal };
        if (this.current) this.finish(attempt(this.settings, { ...this.current.behaviour, exit }));
        return;
      }
      case 'stop':
        return this.stop();
      default:
        return this.request(step.do, !step.noBlock);
    }
  }

  private request(job: 'start' | 'restart', blocks: boolean): void {
    const { seen } = this;
    const eager = this.version >= EAGER_MANUAL_START_SINCE;
    if (job === 'start' && seen.state === 'running') return;
    if (job === 'start' && seen.state === 'auto-restart' && !eager) {
      if (!blocks) return;
      this.advanceTo(this.dueAt);
    } else {
      const wasAtRest = seen.state === 'inactive' || seen.state === 'failed';
      this.stop();
      if (this.start() && (wasAtRest || eager)) seen.restartCounter = 0;
    }
    if (blocks && this.current) {
      const { startedAfterSec } = this.current.attempt;
      this.advanceTo(startedAfterSec === null ? this.dueAt : seen.elapsedSec + startedAfterSec);
    }
  }

  private advanceTo(time: number): void {
    const { seen } = this;
    while (this.dueAt <= time && this.dueAt < Infinity && seen.starts.length < MAX_STARTS) {
      seen.elapsedSec = this.dueAt;
      if (this.current) {
        this.finish(this.current.attempt);
      } else {
        seen.restartCounter++;
        this.start();
      }
    }
    seen.elapsedSec = time;
  }

  private start(): boolean {
    const { seen, behaviour } = this;
    if (!this.limiterAllows()) {
      seen.refusals.push(seen.elapsedSec);
      if (seen.result === 'success') seen.result = 'start-limit-hit';
      this.rest('failed');
      return false;
    }
    seen.starts.push(seen.elapsedSec);
    seen.state = 'running';
    seen.result = 'success';
    this.current = { attempt: attempt(this.settings, behaviour), behaviour };
    this.dueAt = findEnd(this.current.attempt.phases, seen.elapsedSec + SPAWN_SEC);
    return true;
  }

  private finish({ result, next }: Attempt): void {
    const { seen } = this;
    seen.result = result;
    if (next !== 'restart') return this.rest(result === 'success' ? 'inactive' : 'failed');
    if (result !== 'success' && firesOnEveryFailure(this.settings, this.version))
      this.fireOnFailure();
    this.current = null;
    seen.state = 'auto-restart';
    this.dueAt = timerEnd(seen.elapsedSec, restartDelay(this.settings, seen.restartCounter + 1));
  }

  private stop(): void {
    const { seen, current } = this;
    if (seen.state === 'failed') return;
    const phases = current
      ? stopService(this.settings, current.behaviour, 'stop', true).phases
      : [];
    seen.elapsedSec = findEnd(phases, seen.elapsedSec);
    if (phases.length > 0) seen.result = 'timeout';
    this.rest(phases.length > 0 ? 'failed' : 'inactive');
  }

  private rest(state: 'inactive' | 'failed'): void {
    if (state === 'failed' && this.seen.state !== 'failed') this.fireOnFailure();
    this.seen.state = state;
    this.current = null;
    this.dueAt = Infinity;
  }

  private fireOnFailure(): void {
    if (this.settings.OnFailure.length > 0) this.seen.onFailureFired++;
  }

  /** The window is fixed: the first start after it ends opens the next one. */
  private limiterAllows(): boolean {
    if (!isLimited(this.settings)) return true;
    const now = this.seen.elapsedSec;
    if (!this.window || now - this.window.openedAt > this.settings.StartLimitIntervalSec) {
      this.window = { openedAt: now, starts: 0 };
    }
    return ++this.window.starts <= this.settings.StartLimitBurst;
  }
}

function findEnd(phases: Phase[], from: number): number {
  return phases.reduce(
    (time, { sec, setting }) => (setting ? timerEnd(time, sec) : time + sec),
    from,
  );
}

/** The first grid point after the timer is due. */
function timerEnd(from: number, sec: number): number {
  return (Math.floor((from + sec) / TIMER_SLACK_SEC) + 1) * TIMER_SLACK_SEC;
}
