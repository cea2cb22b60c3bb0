import type { Rule } from '../rule';

export const unexplainedRules: Rule[] = [];
