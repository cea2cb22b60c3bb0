import type { Evidence } from '../../../model/findings';
import type { FullRecord, Instant } from '../../../model/records';
import { cite } from '../../unported';
import { apiFaultOf, CERTIFICATE_PHRASES } from '../api-faults';
import { ASKED_TO_STOP, leadingUpTo, LOSS } from '../leases/find';
import type { Reason } from './loop';

export interface Utterance {
  message: string;
  time: Instant | null;
  /** Logged as an error or worse, or with no level at all. */
  mayBeError: boolean;
  isFatal: boolean;
  cite(label: string): Evidence;
}

/** A fault further from the end than this was survived. */
const LAST_FEW = 3;
const PANIC = /^(?:panic: |fatal error: |Traceback \(most recent call last\))/;
const TROUBLE = /error|fail|unable|cannot|can't|exception|invalid|denied|not found|no such/i;
const RENEWAL = /lock|lease/;

export function utteranceOf(record: FullRecord): Utterance {
  const { message, level, time } = record;
  return {
    message,
    time,
    mayBeError: level !== 'info' && level !== 'debug',
    isFatal: level === 'fatal' || PANIC.test(message),
    cite: (label) => cite(record, label),
  };
}

/** Whether the program cannot have gone on after these lines. */
export function endsFatally(lines: Utterance[]): boolean {
  return lines.slice(-LAST_FEW).some(({ isFatal, message }) => isFatal || LOSS.test(message));
}

/** Why a program exited, by the last lines that it wrote. */
export function reasonFromLastWords(lines: Utterance[]): Reason | undefined {
  const lossAt = lines.findLastIndex(({ message }) => LOSS.test(message));
  const wonItBack = lines.slice(lossAt).some(({ message }) => /acquired lease/.test(message));
  if (lossAt >= 0 && !wonItBack && !lines.some(({ message }) => ASKED_TO_STOP.test(message))) {
    const lost = lines[lossAt]!.cite('It loses its lease and exits');
    const renewals = lines.slice(0, lossAt + 1).filter(({ message }) => RENEWAL.test(message));
    const reason = faultIn(leadingUpTo(lines[lossAt]!.time, renewals));
    if (!reason) return { cause: 'lease-lost', lostLease: true, evidence: [lost] };
    return { ...reason, lostLease: true, evidence: [...reason.evidence, lost] };
  }
  const last = lines.slice(-LAST_FEW).filter(({ mayBeError }) => mayBeError);
  const fatal = last.find(({ isFatal }) => isFatal);
  const trouble = fatal ?? last.findLast(({ message }) => TROUBLE.test(message));
  if (!trouble) return faultIn(last);
  const evidence = [trouble.cite('Its last error')];
  const isCertificate = CERTIFICATE_PHRASES.some((phrase) => trouble.message.includes(phrase));
  return (
    faultIn([trouble]) ??
    (isCertificate
      ? { cause: 'certificate', otherServer: true, evidence }
      : { cause: 'exited', lastError: trouble.message.split('\n', 1)[0], evidence })
  );
}

function faultIn(lines: Utterance[]): Reason | undefined {
  const line = lines.findLast(({ message }) => apiFaultOf(message));
  const fault = line && apiFaultOf(line.message);
  if (!fault) return undefined;
  const label =
    fault.cause === 'certificate'
      ? 'It rejects the API server’s certificate'
      : 'It cannot reach the API server';
  return { cause: fault.cause, fault, evidence: [line.cite(label)] };
}
