import type { Evidence } from '../../model/findings';
import type { Instant } from '../../model/records';
import type { Store } from '../../store/store';
import { cite } from '../unported';
import { citeNotice, readNotices } from './notices';
import {
  type Instance,
  instanceOfLine,
  KUBE_APISERVER,
  LOG_SOURCES,
  sameInstance,
} from './servers';
import { isSeenByTests } from './verdict';

/** A complaint of the wrapper that supervises kube-apiserver, sent as an event and also logged. */
export interface Complaint {
  instance: Instance;
  time: Instant;
  message: string;
  evidence: Evidence[];
  /** Which of the two the tests can see. */
  asEvent: boolean;
  inLog: boolean;
}

/** An event is sent as soon as the API can be reached, which may be well after the line. */
const SAME_COMPLAINT_MS = 60_000;

export async function readComplaints(
  store: Store,
  reason: string,
  phrase: string,
): Promise<Complaint[]> {
  const complaints = (await readNotices(store, [reason])).map((notice): Complaint => ({
    instance: notice.instance,
    time: notice.time,
    message: notice.message,
    evidence: [citeNotice(notice, `The ${reason} event`)],
    asEvent: isSeenByTests(notice),
    inLog: false,
  }));
  for (const line of await store.find({ source: LOG_SOURCES, phrases: [phrase] })) {
    const instance = instanceOfLine(line);
    const { time, message } = line;
    // Test output and other programs' logs quote these words.
    const isOwnLog = line.pod !== undefined || /termination|apiserver[^/!]*$/.test(line.file);
    if (instance?.server !== KUBE_APISERVER || !isOwnLog || time === null) continue;
    let complaint = complaints.find(
      (known) =>
        (!instance.node || sameInstance(known.instance, instance)) &&
        Math.abs(known.time - time) <= SAME_COMPLAINT_MS,
    );
    if (!complaint) {
      complaint = { instance, time, message, evidence: [], asEvent: false, inLog: false };
      complaints.push(complaint);
    }
    if (!complaint.inLog) complaint.evidence.push(cite(line, "The warning in the server's log"));
    complaint.inLog = true;
  }
  return complaints.sort((a, b) => a.time - b.time);
}
