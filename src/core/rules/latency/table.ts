import type { LatencyTable } from '../../model/run';
import type { RuleContext } from '../rule';

export const latencyTable: (context: RuleContext) => Promise<LatencyTable> = () =>
  Promise.resolve({ basis: null, note: null, rows: [] });
