import { etcdRules } from './etcd';
import { latencyRules } from './latency';
import { restartRules } from './restart-loop';
import type { Rule } from './rule';
import { shutdownRules } from './shutdowns';
import { unexplainedRules } from './unexplained';
import { workloadRules } from './workloads';

/** Run in this order; each rule sees the findings of those before it. */
export const rules: readonly Rule[] = [
  ...shutdownRules,
  ...latencyRules,
  ...restartRules,
  ...workloadRules,
  ...etcdRules,
  ...unexplainedRules,
];
