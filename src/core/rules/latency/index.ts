import type { Rule } from '../rule';

export const latencyRules: Rule[] = [];
