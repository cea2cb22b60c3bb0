import type { Rule } from '../unported';
import { crashLoopRule } from './crash-loop';
import { leaseRule } from './leases';
import { outageRule } from './outages';

/** From cause to effect. */
export const workloadRules: Rule[] = [outageRule, leaseRule, crashLoopRule];
