import type { Rule } from '../rule';

export const etcdRules: Rule[] = [];
