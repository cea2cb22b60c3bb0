import { expect, it } from 'vitest';
import {
  baseName,
  briefTitle,
  describeResult,
  distinctTitles,
  shortRange,
  splitTags,
} from '../../../src/extension/panel/wording';
import { plainText } from '../../../src/extension/plain-text';

it.each([
  ['2026-03-10T09:00:10Z', '2026-03-10T09:00:50Z', '09:00'],
  ['2026-03-10T09:00Z', '2026-03-10T11:30Z', '09:00–11:30'],
  ['2026-03-10T23:00Z', '2026-03-11T01:00Z', '03-10 – 03-11'],
  ['2025-03-10T09:00Z', '2026-03-10T09:00Z', '2025-03-10 – 2026-03-10'],
])('shortens %s to %s', (from, to, expected) => {
  expect(shortRange({ from: Date.parse(from), to: Date.parse(to) })).toBe(expected);
});

it('moves only leading tags out of a name, and never all of it', () => {
  expect(splitTags('[sig-node][Late] Pods [Slow] start')).toEqual({
    title: 'Pods [Slow] start',
    tags: '[sig-node][Late]',
  });
  expect(splitTags('[BeforeSuite]')).toEqual({ title: '[BeforeSuite]', tags: '' });
});

it.each([
  ['unknown', [], [], 'outcome unknown'],
  ['passed', [], ['warning'], 'passed, 1 warning'],
  ['failed', [], ['error', 'warning'], '1 error and 1 warning'],
  ['failed', ['a.tar'], ['error'], 'cut short, 1 error'],
])('sums up a run that is %s', (outcome, cutFiles, severities, expected) => {
  const findings = severities.map((severity) => ({ severity }));
  expect(describeResult({ findings, tests: [], verdict: { outcome, cutFiles } })).toBe(expected);
});

it('sums up a run by the tests that failed it, not by the steps that passed that on', () => {
  const failed = { kind: 'test', status: 'failed' };
  const tests = [
    failed,
    failed,
    { ...failed, informing: true },
    { ...failed, kind: 'step', followsFrom: 'a' },
  ];
  const verdict = { outcome: 'failed', cutFiles: [] };
  expect(describeResult({ findings: [{ severity: 'error' }], tests, verdict })).toBe(
    '2 tests failed',
  );
  const passed = { findings: [], tests, verdict: { ...verdict, outcome: 'passed' } };
  expect(describeResult(passed)).toBe('passed, 3 tests failed');
});

it.each([
  ['Deployment shop/indexer cannot be scheduled', 'indexer cannot be scheduled'],
  ['Node worker-1 is not ready', 'Node worker-1 is not ready'],
  ['DELETE pods/eviction is too slow', 'DELETE pods/eviction is too slow'],
])('begins the row of "%s" with what tells it apart', (title, expected) => {
  expect(briefTitle({ title, subjects: [{ namespace: 'shop' }] })).toBe(expected);
});

it('drops the words that titles share, and keeps enough to read', () => {
  const names = [
    '[sig-apps] Deployment rollout waits for the old pods',
    '[sig-apps] Deployment rollout undoes a bad change',
    'TestNodeScenarios/Ubuntu2404',
    'TestNodeScenarios/AzureLinux',
    'Deployment',
  ];
  const tests = names.map((name) => ({ name }));
  const titles = distinctTitles(tests);
  expect(tests.map((test) => titles.get(test))).toEqual([
    '…waits for the old pods',
    '…undoes a bad change',
    '…Ubuntu2404',
    '…AzureLinux',
    'Deployment',
  ]);
});

it('names the member of an archive', () => {
  expect(baseName('logs/a.tar!b.log')).toBe('b.log');
});

it('breaks links and icons without changing what is seen', () => {
  const text = '[run](command:x) $(bug) f(x)';
  expect(plainText(text)).not.toMatch(/\]\(|\$\(/);
  expect(plainText(text).replaceAll('\u200b', '')).toBe(text);
});
