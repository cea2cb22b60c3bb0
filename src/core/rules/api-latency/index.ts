import { THROTTLED_PHRASE } from '../../cluster/api-calls';
import { API_SERVER_PHRASES } from '../../cluster/api-servers';
import { STORAGE_PHRASES } from '../../cluster/etcd';
import { SLOW_ROW_PHRASES, slowRows } from '../../cluster/measurements';
import type { Fault } from '../../model/faults';
import { LATENCY_RULE } from '../../model/findings';
import type { Rule } from '../rule';
import { diagnose } from './causes';
import { describeRow } from './fault';

export const apiLatencyRule: Rule = {
  name: LATENCY_RULE,
  phrases: [...SLOW_ROW_PHRASES, ...API_SERVER_PHRASES, ...STORAGE_PHRASES, THROTTLED_PHRASE],
  async run(context) {
    const faults: Fault[] = [];
    for await (const slowRow of slowRows(context.store)) {
      faults.push(await describeRow(context.store, await diagnose(context, slowRow)));
    }
    return faults;
  },
};
