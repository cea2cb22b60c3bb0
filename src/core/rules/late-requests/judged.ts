import type { LateTraffic, Shutdown } from '../../cluster/api-servers';
import type { ClientLogs } from './clients';
import type { MonitorVerdict } from './verdict';

/** One shutdown: what happened, beside what the monitor makes of it. */
export interface JudgedShutdown extends LateTraffic, ClientLogs {
  verdict: MonitorVerdict;
  /** A report states the monitor's result, so `verdict` is no prediction. */
  isReported: boolean;
  /** Those of other servers, in the minute before. */
  otherShutdowns: Shutdown[];
}
