import { etcdRules } from './etcd-remediation';
import { latencyRules } from './latency';
import { noRestartRule } from './no-restart';
import { restartLoopRule } from './restart-loop';
import { unitDownRule } from './unit-down';
import type { Rule } from './rule';
import type { Rule as UnportedRule } from './unported';
import { shutdownRules } from './shutdowns';
import { unexplainedRules } from './unexplained';
import { workloadRules } from './workloads';

export const rules: readonly Rule[] = [restartLoopRule, noRestartRule, unitDownRule];

export const unportedRules: readonly UnportedRule[] = [
  ...shutdownRules,
  ...latencyRules,
  ...workloadRules,
  ...etcdRules,
  ...unexplainedRules,
];
