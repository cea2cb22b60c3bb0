import { aggregatedShutdownsRule } from './aggregated-shutdowns';
import { apiLatencyRule } from './api-latency';
import { apiOutageRule } from './api-outage';
import { apiRefusalRule } from './api-refusal';
import { apiThrottlingRule } from './api-throttling';
import { auditedLateRequestsRule } from './audited-late-requests';
import { badConditionRule } from './bad-condition';
import { blockedDrainRule } from './blocked-drain';
import { crashLoopRule } from './crash-loop';
import { deletedObjectRule } from './deleted-object';
import { disruptionRule } from './disruption';
import { dnsDownRule } from './dns-down';
import { earlyRequestsRule } from './early-requests';
import { etcdRemediationRule } from './etcd-remediation';
import { evictedPodRule } from './evicted-pod';
import { failedContainerRule } from './failed-container';
import { failedJobRule } from './failed-job';
import { failedMeasurementRule } from './failed-measurement';
import { failingProbeRule } from './failing-probe';
import { idleWorkloadRule } from './idle-workload';
import { imagePullRule } from './image-pull';
import { lateRequestsRule } from './late-requests';
import { leaseLostRule } from './lease-lost';
import { missingConfigRule } from './missing-config';
import { noEndpointsRule } from './no-endpoints';
import { noLoadBalancerRule } from './no-load-balancer';
import { noRestartRule } from './no-restart';
import { podSandboxRule } from './pod-sandbox';
import { restartLoopRule } from './restart-loop';
import type { Rule } from './rule';
import { stalledEtcdRule } from './stalled-etcd';
import { stoppedControllerRule } from './stopped-controller';
import { stuckDeletionRule } from './stuck-deletion';
import { terminationTimeoutRule } from './termination-timeout';
import { tooFewNodesRule } from './too-few-nodes';
import { unboundClaimRule } from './unbound-claim';
import { ungracefulTerminationRule } from './ungraceful-termination';
import { unitDownRule } from './unit-down';
import { unschedulablePodRule } from './unschedulable-pod';
import { unwellNodeRule } from './unwell-node';
import { volumeMountRule } from './volume-mount';

export const rules: readonly Rule[] = [
  apiOutageRule,
  stalledEtcdRule,
  leaseLostRule,
  crashLoopRule,
  stoppedControllerRule,
  unschedulablePodRule,
  imagePullRule,
  missingConfigRule,
  unboundClaimRule,
  volumeMountRule,
  podSandboxRule,
  failingProbeRule,
  failedContainerRule,
  failedJobRule,
  evictedPodRule,
  idleWorkloadRule,
  deletedObjectRule,
  noEndpointsRule,
  noLoadBalancerRule,
  dnsDownRule,
  unwellNodeRule,
  blockedDrainRule,
  tooFewNodesRule,
  apiRefusalRule,
  stuckDeletionRule,
  badConditionRule,
  disruptionRule,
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
  apiLatencyRule,
  apiThrottlingRule,
  failedMeasurementRule,
];
