import type { Basis, CallDetail, LatencyRow, SlowCall, Survey } from '../../cluster/api-calls';
import type { Violation } from '../../cluster/measurements';
import type { Evidence } from '../../model/findings';
import type { FullRecord, Position, TimeRange } from '../../model/records';

/** Everything that the run holds on one violating row. */
export interface SlowRow extends Violation {
  basis: Basis | null;
  /** When the measurement ran. */
  window: TimeRange | null;
  /** The row's logged calls in the window, in rising order, and when they began. */
  durations: Float32Array | undefined;
  begun: TimeRange | undefined;
  /** Its slow calls, slowest first, and when they ran. */
  slow: DetailedCall[];
  range: TimeRange | null;
  survey: Survey | null;
  /** How the rest of its table did. Null if the run shows no other row. */
  others: { rows: LatencyRow[]; over: LatencyRow[]; at?: Position } | null;
  cleanUp: CleanUp | null;
}

export interface DetailedCall extends SlowCall, CallDetail {
  record: Pick<FullRecord, 'file' | 'line' | 'time' | 'message'>;
}

/** The slow calls empty namespaces that are being deleted. */
export interface CleanUp {
  /** The namespaces are not the measuring load test's. */
  earlier: boolean;
  /** The load test that made them, where its config is in the run. */
  loadTest: string | null;
  evidence: Evidence[];
}
