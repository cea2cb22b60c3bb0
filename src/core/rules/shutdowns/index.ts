import type { Rule } from '../rule';
import { lateRequestsRule } from './late-requests';

export const shutdownRules: Rule[] = [lateRequestsRule];
