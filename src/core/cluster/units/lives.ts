import type { EventKind, UnitEvent } from './events';

/** One start of a service, and what became of it. */
export interface Life {
  start: UnitEvent;
  /** It was `Restart=` that started it. */
  automatic: boolean;
  ready: UnitEvent | null;
  /** Exits, timeouts and the like that came before anyone asked it to stop. */
  faults: UnitEvent[];
  stopRequest: UnitEvent | null;
  /** The line that gives its result. */
  end: UnitEvent | null;
  /** The restart that systemd scheduled after it. */
  restart: UnitEvent | null;
  /** Starts that the limit refused between this one and the next. */
  refusals: UnitEvent[];
}

export interface History {
  lives: Life[];
  refusals: UnitEvent[];
  automaticRestarts: UnitEvent[];
}

const FAULTS: EventKind[] = ['exited', 'timed-out', 'stop-timed-out', 'watchdog', 'out-of-memory'];

export function followLives(events: readonly UnitEvent[]): History {
  const history: History = { lives: [], refusals: [], automaticRestarts: [] };
  let life: Life | null = null;
  let pending: UnitEvent | null = null;
  const begin = (start: UnitEvent): Life => {
    const ready = start.kind === 'started' ? start : null;
    const blank = { faults: [], stopRequest: null, end: null, restart: null, refusals: [] };
    history.lives.push({ ...blank, start, automatic: pending !== null, ready });
    pending = null;
    return history.lives.at(-1)!;
  };

  for (const [index, event] of events.entries()) {
    const { kind } = event;
    // Some versions announce one restart in two lines.
    const isEcho =
      kind === 'scheduled' &&
      events[index - 1]?.kind === 'scheduled' &&
      !pending?.detail &&
      !!event.detail;
    if (isEcho) continue;
    // A scheduled restart that was not refused took place, even if its own line is missing.
    if (pending && (FAULTS.includes(kind) || ['failed', 'succeeded', 'scheduled'].includes(kind)))
      life = begin(pending);

    if (kind === 'starting') {
      // Versions before 230 log "Started" and then "Starting" for one start.
      if (!life || life.start !== events[index - 1] || life.start.kind !== 'started')
        life = begin(event);
    } else if (kind === 'started' || kind === 'finished') {
      if (life && awaitsReadiness(life)) life.ready = event;
      else if (kind === 'started') life = begin(event);
    } else if (kind === 'scheduled') {
      history.automaticRestarts.push(event);
      if (life) life.restart ??= event;
      pending = event;
    } else if (kind === 'refused') {
      history.refusals.push(event);
      life?.refusals.push(event);
      pending = null;
    } else if (life && !life.restart && life.refusals.length === 0) {
      note(life, event);
    }
  }
  return history;
}

/** It ended without being asked to, and not as a finished job. */
export function endedByItself({ faults, end, restart, stopRequest }: Life): boolean {
  return restart !== null || faults.length > 0 || (end?.kind === 'failed' && !stopRequest);
}

/** When it stopped serving; null if the journal does not show that. */
export function downAt({ faults, stopRequest, end, restart }: Life): number | null {
  return (faults[0] ?? stopRequest ?? end ?? restart)?.clock ?? null;
}

/** How long the journal shows it up. */
export function upMs(life: Life, seenUntil: number): number {
  return life.ready ? (downAt(life) ?? seenUntil) - life.ready.clock : 0;
}

/** A start was refused, or systemd restarted it more than once. */
export function isLooping({ refusals, automaticRestarts }: History): boolean {
  return refusals.length > 0 || automaticRestarts.length > 1;
}

/** Restarts that went on for longer than a few kills on purpose would. */
export function restartedForLong({ automaticRestarts: all }: History): boolean {
  return (all.at(-1)?.clock ?? 0) - (all[0]?.clock ?? 0) > 60_000;
}

function awaitsReadiness({ ready, restart, stopRequest, end }: Life): boolean {
  return !ready && !restart && !stopRequest && end?.kind !== 'failed';
}

function note(life: Life, event: UnitEvent): void {
  const { kind } = event;
  if (kind === 'stopping' || kind === 'stopped') life.stopRequest ??= event;
  else if (kind === 'failed' || kind === 'succeeded') life.end ??= event;
  else if (FAULTS.includes(kind) && !life.stopRequest && !life.end) life.faults.push(event);
}
