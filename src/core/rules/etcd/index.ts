import type { Rule } from '../rule';
import { etcdRemediation } from './etcd-remediation';

export const etcdRules: Rule[] = [etcdRemediation];
