import type { Rule } from '../unported';
import { etcdRemediation } from './etcd-remediation';

export const etcdRules: Rule[] = [etcdRemediation];
