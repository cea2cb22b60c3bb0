import { etcdRemediationRule } from './etcd-remediation';
import { latencyRules } from './latency';
import { noRestartRule } from './no-restart';
import { restartLoopRule } from './restart-loop';
import { unitDownRule } from './unit-down';
import type { Rule } from './rule';
import type { Rule as UnportedRule } from './unported';
import { aggregatedShutdownsRule } from './aggregated-shutdowns';
import { auditedLateRequestsRule } from './audited-late-requests';
import { earlyRequestsRule } from './early-requests';
import { lateRequestsRule } from './late-requests';
import { terminationTimeoutRule } from './termination-timeout';
import { ungracefulTerminationRule } from './ungraceful-termination';
import { unexplainedRules } from './unexplained';
import { workloadRules } from './workloads';

export const rules: readonly Rule[] = [
  restartLoopRule,
  noRestartRule,
  unitDownRule,
  lateRequestsRule,
  auditedLateRequestsRule,
  ungracefulTerminationRule,
  terminationTimeoutRule,
  earlyRequestsRule,
  aggregatedShutdownsRule,
  etcdRemediationRule,
];

export const unportedRules: readonly UnportedRule[] = [
  ...latencyRules,
  ...workloadRules,
  ...unexplainedRules,
];
