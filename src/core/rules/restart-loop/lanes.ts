import type { TestResult } from '../../model/tests';
import { escapeRegExp } from '../../model/text';
import { stemOf } from './events';

/** The test in whose folder a file lies: AgentBaker keeps a node's logs under its scenario's name. */
export function testOwning(file: string, tests: readonly TestResult[]): TestResult | undefined {
  const owners = tests.filter((test) => liesUnder(file, test));
  return owners.sort((a, b) => b.name.length - a.name.length)[0];
}

export function liesUnder(file: string, { kind, name }: TestResult): boolean {
  return kind === 'test' && `/${file.replaceAll('!', '/')}`.includes(`/${name}/`);
}

export function hasFailed({ status }: TestResult): boolean {
  return status === 'failed' || status === 'flaky';
}

/** Whether `text` has `name` as a word of its own, in any case. */
export function mentions(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`, 'i').test(text);
}

export function mentionsUnit({ failure }: TestResult, unit: string): boolean {
  return mentions(failure ?? '', stemOf(unit));
}
