import { CALL_PHRASES, THROTTLED_PHRASE } from '../../cluster/api-calls';
import { MEASUREMENT_PHRASES } from '../../cluster/measurements';
import type { Fault } from '../../model/faults';
import { LATENCY_RULE } from '../../model/findings';
import type { Rule } from '../rule';
import { diagnose } from './causes';
import { CONTROL_PLANE_PHRASES, readControlPlane } from './causes/control-plane';
import { CLEAN_UP_PHRASE } from './clean-up';
import { describeRow } from './fault';
import { examineRows } from './examine';
import { findViolations, STEP_PHRASE } from './violations';

export const apiLatencyRule: Rule = {
  name: LATENCY_RULE,
  phrases: [
    ...MEASUREMENT_PHRASES,
    ...CALL_PHRASES,
    ...CONTROL_PLANE_PHRASES,
    STEP_PHRASE,
    CLEAN_UP_PHRASE,
    THROTTLED_PHRASE,
  ],
  async run({ store }) {
    const { violations, calls } = await findViolations(store);
    if (violations.length === 0) return [];
    const plane = await readControlPlane(store);
    const faults: Fault[] = [];
    for await (const slowRow of examineRows(store, violations, calls)) {
      faults.push(await describeRow(store, slowRow, await diagnose(store, slowRow, plane)));
    }
    return faults;
  },
};
