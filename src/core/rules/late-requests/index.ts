import {
  isUneventfulAggregate,
  lateTraffic,
  monitoredLateConnections,
} from '../../cluster/api-servers';
import type { Fault } from '../../model/faults';
import { LATE_REQUESTS_RULE } from '../../model/findings';
import type { Rule } from '../rule';
import { readClientLogs, REFUSAL_PHRASES, WATCH_PHRASES } from './clients';
import { describeShutdown } from './fault';
import { judgeEvents } from './verdict';

export const lateRequestsRule: Rule = {
  name: LATE_REQUESTS_RULE,
  phrases: [...WATCH_PHRASES, ...REFUSAL_PHRASES],
  async run(context) {
    const { store } = context;
    const all = await lateTraffic(context);
    const own = all.filter((traffic) => !isUneventfulAggregate(traffic));
    const report = monitoredLateConnections(store);
    const events = own.map(({ shutdown }) => shutdown.lateEvent);
    const verdicts = await judgeEvents(store, events, report);
    const faults: Fault[] = [];
    for (const [index, traffic] of own.entries()) {
      const logs = await readClientLogs(context, traffic);
      const { from, to } = logs.minuteBefore;
      const otherShutdowns = all
        .map(({ shutdown }) => shutdown)
        .filter((other) => other !== traffic.shutdown && other.start <= to && other.end >= from);
      const verdict = verdicts[index]!;
      const judged = { ...traffic, ...logs, otherShutdowns, verdict, isReported: !!report };
      faults.push(describeShutdown(judged));
    }
    return faults;
  },
};
