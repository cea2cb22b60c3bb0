import { etcdRules } from './etcd-remediation';
import { latencyRules } from './latency';
import { restartRules } from './restart-loop';
import type { Rule } from './rule';
import type { Rule as UnportedRule } from './unported';
import { shutdownRules } from './shutdowns';
import { unexplainedRules } from './unexplained';
import { workloadRules } from './workloads';

export const rules: readonly Rule[] = [];

export const unportedRules: readonly UnportedRule[] = [
  ...shutdownRules,
  ...latencyRules,
  ...restartRules,
  ...workloadRules,
  ...etcdRules,
  ...unexplainedRules,
];
