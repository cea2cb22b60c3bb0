import { shorten } from '../../../model/text';
import { cite } from '../../unported';
import type { LeaseLoss } from '../leases/find';
import { type ApiHistory, outageAt, rejectingAddress } from '../outages/find';
import { isWithin, SECOND } from '../records';
import type { LogTail } from './container-logs';
import { exitAt, insertExit, ROUNDING } from './exits';
import { endsFatally, reasonFromLastWords, utteranceOf } from './last-words';
import { type Exit, isApiCause, type Loop, type Reason, RESTART_LAG } from './loop';
import type { Sighting } from './sightings/sighting';

interface Clues {
  logs: LogTail[];
  probeKills: Sighting[];
  api: ApiHistory;
  losses: LeaseLoss[];
}

/** The default grace period, with time to notice. */
const PROBE_KILL_TAKES = 35 * SECOND;
const CANNOT_START = /^(?:ContainerCannotRun|StartError|RunContainerError)$/;
const SIGNAL_EXITS = [137, 143];

/** Gives each exit the reason that the run shows for it, and the outage behind that. */
export function explainExits(loop: Loop, { logs, probeKills, api, losses }: Clues): void {
  const fromLogs = new Map<Exit, Reason>();
  for (const log of logs) {
    const lines = log.records.map(utteranceOf);
    const exit = exitOfLog(loop, log, endsFatally(lines));
    const reason = reasonFromLastWords(lines);
    if (exit && reason && !fromLogs.has(exit)) fromLogs.set(exit, reason);
  }
  for (const exit of loop.exits) {
    const said = fromLogs.get(exit) ?? fromTerminationMessage(exit);
    const killed = fromSignal(exit, loop);
    exit.reason ??=
      fromRuntime(exit, loop) ??
      fromProbe(exit, probeKills, loop) ??
      killed ??
      said ??
      fromRejection(exit, loop, api) ??
      (exit.termination && { cause: 'exited', evidence: [] });
    const { time, reason } = exit;
    if (time === null || !reason) continue;
    if (isApiCause(reason)) {
      exit.outage = outageAt(
        api,
        time,
        reason.cause === 'certificate' ? 'certificate' : 'api-unreachable',
      );
    }
    if (!reason.lostLease) continue;
    const files = reason.evidence.map(({ file }) => file);
    exit.leaseLoss = losses.find(
      ({ lost, time: at }) =>
        (lost.pod === loop.pod || files.includes(lost.file)) && Math.abs(at - time) < RESTART_LAG,
    );
  }
}

function exitOfLog({ exits, status }: Loop, log: LogTail, isFatal: boolean): Exit | undefined {
  const last = log.records.at(-1)!;
  const { time } = last;
  const lastRecorded = exits.findLast(({ termination }) => termination) ?? exits.at(-1);
  const isOfDeadContainer = log.previous || (status && status.state !== 'running');
  if (time === null) return isOfDeadContainer ? lastRecorded : undefined;
  const exit =
    exitAt(exits, time) ??
    exits.find(({ time: at, termination }) => {
      if (at === null) return false;
      return isWithin(time, termination?.started ?? at - RESTART_LAG, at + ROUNDING);
    });
  if (exit) {
    if (isFatal && exit.time !== null && (exit.estimated || Math.abs(exit.time - time) < SECOND)) {
      Object.assign(exit, { time, estimated: false });
    }
    return exit;
  }
  if (log.quoted) return isOfDeadContainer ? lastRecorded : undefined;
  if (!isFatal && !log.previous) return undefined;
  const found = { time, estimated: !isFatal, evidence: cite(last, 'Its log ends') };
  const [first, second] = exits;
  const fillsGap = first?.time === null && (!second || time < (second.time ?? Infinity));
  if (fillsGap) return Object.assign(first, found);
  const final = exits.at(-1);
  if (final?.time === null) return Object.assign(final, found);
  // A log that ends quietly says only that the exit came later.
  if (!isFatal) return undefined;
  return insertExit(exits, { ...found, delaySec: null, delayComputed: false });
}

function citeStatus(exit: Exit, { status }: Loop, label: string): Reason['evidence'] {
  const message = exit.termination?.message;
  const evidence = status?.evidence ?? exit.evidence;
  return [{ ...evidence, label, ...(message && { excerpt: shorten(message, 300) }) }];
}

function fromRuntime(exit: Exit, loop: Loop): Reason | undefined {
  const reason = exit.termination?.reason ?? '';
  if (reason === 'OOMKilled') {
    return { cause: 'oom', evidence: citeStatus(exit, loop, 'Status: OOMKilled') };
  }
  if (!CANNOT_START.test(reason)) return undefined;
  return { cause: 'cannot-start', evidence: citeStatus(exit, loop, `Status: ${reason}`) };
}

function fromProbe(exit: Exit, kills: Sighting[], { exits }: Loop): Reason | undefined {
  const { time, termination } = exit;
  const wasAskedToStop = [0, ...SIGNAL_EXITS].includes(termination?.code ?? NaN);
  const kill =
    kills.find((each) => {
      if (each.time === null || time === null) return false;
      const from = Math.max(time - PROBE_KILL_TAKES, termination?.started ?? -Infinity);
      return isWithin(each.time, from, time + ROUNDING);
    }) ??
    // Events go stale, and `describe` may give them no time.
    (wasAskedToStop && exit === exits.at(-1) ? kills.at(-1) : undefined);
  return kill && { cause: 'probe', evidence: [kill.evidence] };
}

function fromSignal(exit: Exit, loop: Loop): Reason | undefined {
  const code = exit.termination?.code ?? NaN;
  if (!SIGNAL_EXITS.includes(code)) return undefined;
  return {
    cause: 'killed',
    evidence: citeStatus(exit, loop, `Status: exit code ${code}, a signal`),
  };
}

/** With `FallbackToLogsOnError`, the status holds the end of the log. */
function fromTerminationMessage({ termination, evidence }: Exit): Reason | undefined {
  const lines = termination?.message?.split('\n').filter((line) => line.trim() !== '') ?? [];
  return reasonFromLastWords(
    lines.map((message) => ({
      message,
      time: null,
      mayBeError: !/^I\d{4} /.test(message),
      isFatal: /^F\d{4} /.test(message),
      cite: (label) => ({ ...evidence, label, excerpt: shorten(message, 300) }),
    })),
  );
}

/** The API server notes the address of a client that rejects its certificate. */
function fromRejection({ time }: Exit, { status }: Loop, api: ApiHistory): Reason | undefined {
  if (time === null || !status?.address) return undefined;
  const rejection = api.rejections.find(
    (line) =>
      isWithin(line.time, time - ROUNDING, time + SECOND) &&
      rejectingAddress(line) === status.address,
  );
  if (!rejection) return undefined;
  const label = 'As it exits, the API server sees its address reject the certificate';
  const fault = outageAt(api, time, 'certificate')?.complaints[0];
  return { cause: 'certificate', fault, indirect: true, evidence: [cite(rejection, label)] };
}
