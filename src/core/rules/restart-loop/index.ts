import type { Rule } from '../rule';

export const restartRules: Rule[] = [];
