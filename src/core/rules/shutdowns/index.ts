import type { Rule } from '../unported';
import { aggregatedShutdownsRule } from './aggregated-shutdowns';
import { auditedLateRequestsRule } from './audited-late-requests';
import { earlyRequestsRule } from './early-requests';
import { lateRequestsRule } from './late-requests';
import { terminationTimeoutRule } from './termination-timeout';
import { ungracefulTerminationRule } from './ungraceful-termination';

export const shutdownRules: Rule[] = [
  lateRequestsRule,
  auditedLateRequestsRule,
  ungracefulTerminationRule,
  terminationTimeoutRule,
  earlyRequestsRule,
  aggregatedShutdownsRule,
];
