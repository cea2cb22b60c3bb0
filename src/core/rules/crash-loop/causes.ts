import type { ClusterEvent } from '../../cluster';
import { type ApiError, readApiError, type Rejection } from '../../cluster/api-clients';
import {
  type ContainerHistory,
  type Exit,
  type LogLine,
  RESTART_LAG,
  ROUNDING,
  tellingLine,
} from '../../cluster/containers';
import { type LeaseLoss, readLeaseLoss } from '../../cluster/leases';
import { cite, citeEach } from '../../model/cite';
import type { Evidence } from '../../model/findings';

export type ExitCause =
  ApiError['cause'] | 'lease-lost' | 'oom' | 'probe' | 'killed' | 'cannot-start' | 'exited';

/** What the run shows of why a container exited. */
export interface Explanation {
  cause: ExitCause;
  signs: Evidence[];
  /** The container's, the runtime's or the probe's own words for it. */
  said?: Pick<LogLine, 'message' | 'time'>;
  /** Set where the trouble is shown to be the API server's. */
  apiError?: Partial<ApiError>;
  loss?: LeaseLoss;
}

/** The default grace period, with time to notice. */
const PROBE_KILL_TAKES_MS = 35_000;
const CANNOT_START = /^(?:ContainerCannotRun|StartError|RunContainerError)$/;
const RUNTIME_REFUSAL =
  /OCI runtime (?:create|start) failed|failed to (?:start container|create containerd task)/i;
const PROBE_KILL = /failed (?:liveness|startup) probe/;
const PROBE_FAILURE = /^(?:Liveness|Startup) probe (?:failed|errored)/;
const SIGNAL_EXITS = [137, 143];

/** `rejections` are the API server's notes about the pod's address. */
export function explainExit(
  exit: Exit,
  history: ContainerHistory,
  rejections: Rejection[],
): Explanation | undefined {
  const { termination, oomKill, time, code } = exit;
  const { reason, message } = termination ?? {};
  const citeStatus = (label: string): Evidence[] => [
    cite({ ...(history.status ?? exit.evidence), time, message: message ?? undefined }, label),
  ];
  const kills = citeEach([[oomKill, 'The kernel kills it for using too much memory']]);
  if (oomKill) return { cause: 'oom', signs: kills };
  if (reason === 'OOMKilled') return { cause: 'oom', signs: citeStatus('Status: OOMKilled') };
  if (CANNOT_START.test(reason ?? '')) {
    const said = message ? { message, time } : undefined;
    return { cause: 'cannot-start', said, signs: citeStatus(`Status: ${reason}`) };
  }
  const refusal = findFailedStart(exit, history);
  if (refusal) {
    const said = { ...refusal, time: refusal.last };
    const label =
      refusal.reason === 'Failed' ? 'The runtime cannot start it' : 'Its postStart hook fails';
    return { cause: 'cannot-start', said, signs: [cite(said, label)] };
  }
  const probe = killedByProbe(exit, history);
  if (probe) return probe;
  if (SIGNAL_EXITS.includes(code ?? NaN)) {
    return { cause: 'killed', signs: citeStatus(`Exit code ${code}, a signal`) };
  }
  const rejection = rejections.find((note) => time && Math.abs(note.time - time) <= ROUNDING);
  const label = 'As it exits, the API server sees its address reject the certificate';
  return (
    explainLastLines(exit.lastLines) ??
    (rejection && { cause: 'certificate', apiError: {}, signs: [cite(rejection, label)] }) ??
    (code === undefined ? undefined : { cause: 'exited', signs: [] })
  );
}

function findFailedStart(
  { time, code, lastLines }: Exit,
  { events }: ContainerHistory,
): ClusterEvent | undefined {
  // A container that left a log or an exit code did start, that time.
  const mayNotHaveRun = code === undefined && lastLines.length === 0;
  return events.findLast(({ reason, message, first, last }) => {
    if (reason === 'FailedPostStartHook') return SIGNAL_EXITS.includes(code ?? 137);
    const isApart = time && first && last && (time < first - ROUNDING || time > last + RESTART_LAG);
    return mayNotHaveRun && !isApart && reason === 'Failed' && RUNTIME_REFUSAL.test(message);
  });
}

function killedByProbe(exit: Exit, { events, exits }: ContainerHistory): Explanation | undefined {
  const { time, termination, code } = exit;
  const kills = events.filter(({ message }) => PROBE_KILL.test(message));
  const from = Math.max((time ?? NaN) - PROBE_KILL_TAKES_MS, termination?.started ?? -Infinity);
  const isJustBefore = (at: number | null): boolean => !!at && at >= from && at <= time! + ROUNDING;
  const wasAskedToStop = [0, ...SIGNAL_EXITS].includes(code ?? NaN);
  const kill =
    kills.find(({ first, last }) => isJustBefore(first) || isJustBefore(last)) ??
    // Events go stale, and `describe` may give them no time.
    (wasAskedToStop || (time === null && exit === exits.at(-1)) ? kills.at(-1) : undefined);
  if (!kill) return undefined;
  const reply = events.findLast(({ message }) => PROBE_FAILURE.test(message));
  return {
    cause: 'probe',
    said: reply && { message: reply.message, time: reply.last },
    signs: citeEach([
      [{ ...kill, time: kill.last }, 'The kubelet kills it for a failed probe'],
      [reply && { ...reply, time: reply.last }, 'The probe fails'],
    ]),
  };
}

function explainLastLines(lines: LogLine[]): Explanation | undefined {
  const loss = readLeaseLoss(lines) ?? undefined;
  const said = loss ? loss.error : tellingLine(lines);
  if (!loss && !said) return undefined;
  const apiError = (said && readApiError(said.message)) ?? undefined;
  const otherwise = /x509: c/.test(said?.message ?? '') ? 'certificate' : 'exited';
  const signs = citeEach([
    [said, loss ? 'It cannot renew its lease' : 'Its last error'],
    [loss?.lost, 'It loses its lease and exits'],
  ]);
  const cause = apiError?.cause ?? (loss ? 'lease-lost' : otherwise);
  return { cause, signs, said, apiError, loss };
}
