import { slowRows } from '../../cluster/measurements';
import type { Fault } from '../../model/faults';
import { LATENCY_RULE } from '../../model/findings';
import type { Rule } from '../rule';
import { diagnose } from './causes';
import { describeRow } from './fault';

export const apiLatencyRule: Rule = {
  name: LATENCY_RULE,
  async run(context) {
    const faults: Fault[] = [];
    for await (const slowRow of slowRows(context.store)) {
      faults.push(await describeRow(context.store, await diagnose(context, slowRow)));
    }
    return faults;
  },
};
