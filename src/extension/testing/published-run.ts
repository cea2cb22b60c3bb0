import { setImmediate as yieldToEditor } from 'node:timers/promises';
import * as vscode from 'vscode';
import {
  answerFailures,
  cutNotice,
  displayName,
  nextStep,
  reasonText,
  type Answer,
} from '../../core';
import { groupBy } from '../../core/model/collections';
import type { Finding } from '../../core/model/findings';
import type { SourcePlace } from '../../core/model/places';
import type { Triage } from '../../core/model/run';
import type { TestResult, TestStatus } from '../../core/model/tests';
import { formatCount, shorten } from '../../core/model/text';
import { locationIn } from '../annotations/diagnostics';
import type { OpenRun } from '../api';
import { distinctTitles, hasFailure, splitTags } from '../panel/wording';
import { plainText } from '../plain-text';
import { sourceLocation } from '../shell';

const GROUP_LABELS: Record<TestStatus, string> = {
  failed: 'Failed',
  flaky: 'Flaky',
  passed: 'Passed',
  skipped: 'Skipped',
};
/** Passed and skipped tests beyond this many are looked for in the workspace when their group is unfolded. */
const EAGER_LIMIT = 300;
const BATCH = 200;
const MESSAGE_LIMIT = 8000;

/** One run's tests in the Testing view, grouped by status. */
export class PublishedRun {
  private readonly groups = new Map<vscode.TestItem, TestResult[]>();
  private readonly items = new Map<string, vscode.TestItem>();
  private readonly testIds = new WeakMap<vscode.TestItem, string>();
  private readonly titles: Map<TestResult, string>;
  private readonly fingerprint: string;
  private readonly removal = new AbortController();

  constructor(
    private readonly controller: vscode.TestController,
    readonly run: OpenRun,
    private triage: Triage,
  ) {
    this.fingerprint = fingerprintFailures(triage);
    this.titles = distinctTitles(triage.tests.filter(hasFailure));
    controller.label = plainText(`Inquest: ${run.name}${cutNotice(triage) ? ' (cut short)' : ''}`);
    const listed = triage.tests.filter(({ kind, followsFrom }) => kind === 'test' || !followsFrom);
    for (const [status, tests] of groupBy(listed, (test) => test.status)) {
      const group = controller.createTestItem(`${run.path} ${status}`, GROUP_LABELS[status]);
      group.description = formatCount(tests.length);
      group.sortText = status;
      group.canResolveChildren = tests.length > EAGER_LIMIT && !tests.some(hasFailure);
      controller.items.add(group);
      this.groups.set(group, tests);
    }
  }

  /** All in one test run, since the view's summary counts only the latest. */
  async publish(): Promise<void> {
    const small = [...this.groups].filter(([group]) => !group.canResolveChildren);
    const places = await this.findPlaces(small.flatMap(([, tests]) => tests));
    const answers = new Map(
      answerFailures(this.triage.tests.filter(hasFailure), this.triage).flatMap((answer) =>
        answer.tests.map((test) => [test.id, answer] as const),
      ),
    );
    const request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
    const results = this.controller.createTestRun(request, plainText(this.run.name), false);
    try {
      for (const [group, tests] of this.groups) {
        for (const [index, test] of tests.entries()) {
          if (index % BATCH === 0) await yieldToEditor(undefined, { signal: this.removal.signal });
          const item = this.createItem(test, test.source ?? places[test.id]);
          group.children.add(item);
          this.report(results, item, test, answers.get(test.id));
        }
      }
    } finally {
      results.end();
    }
  }

  /** Links the tests of a large group to their sources. An item keeps its result by its id. */
  async locate(group: vscode.TestItem): Promise<void> {
    const tests = this.groups.get(group) ?? [];
    const places = await this.findPlaces(tests);
    for (const [index, test] of tests.filter(({ id }) => places[id]).entries()) {
      if (index % BATCH === 0) await yieldToEditor(undefined, { signal: this.removal.signal });
      group.children.add(this.createItem(test, places[test.id]));
    }
  }

  /** Takes in a newer analysis. False if it differs by more than lines that moved. */
  update(triage: Triage): boolean {
    if (triage === this.triage) return true;
    if (fingerprintFailures(triage) !== this.fingerprint) return false;
    this.triage = triage;
    for (const { id, source } of triage.tests) {
      const item = this.items.get(id);
      if (item && source) item.range = sourceLocation(source).range;
    }
    return true;
  }

  findTest(item: vscode.TestItem): TestResult | undefined {
    const id = this.testIds.get(item);
    return this.triage.tests.find((test) => test.id === id);
  }

  listFindings(test: TestResult): Finding[] {
    return this.triage.findings.filter((finding) => test.findings.includes(finding.id));
  }

  remove(): void {
    this.removal.abort();
    this.controller.items.replace([]);
  }

  private findPlaces(tests: TestResult[]): Promise<Record<string, SourcePlace>> {
    const testIds = tests.filter((test) => !hasFailure(test)).map(({ id }) => id);
    const sourceRoots = this.run.request.sourceRoots ?? [];
    return this.run.engine.locateTests({ sourceRoots, testIds }, this.removal.signal);
  }

  private createItem(test: TestResult, place: SourcePlace | undefined): vscode.TestItem {
    const { title, tags } = splitTags(displayName(test));
    // A click on a failure that the workspace does not define opens its reason.
    const inRun = hasFailure(test) ? locationIn(this.run, test.reason ?? test) : undefined;
    const location = place ? sourceLocation(place) : inRun;
    // The editor reserves NUL, which a test's name may hold.
    const id = JSON.stringify(test.id);
    const label = plainText(shorten(this.titles.get(test) ?? title, 300));
    const item = this.controller.createTestItem(id, label, location?.uri);
    item.range = location?.range;
    item.description = plainText(test.reason?.text ?? tags);
    this.items.set(test.id, item);
    this.testIds.set(item, test.id);
    return item;
  }

  private report(
    results: vscode.TestRun,
    item: vscode.TestItem,
    test: TestResult,
    answer?: Answer,
  ): void {
    const duration = test.durationSec === null ? undefined : test.durationSec * 1000;
    if (test.status === 'skipped') return results.skipped(item);
    // A flake passed in the end, and its group says that it was one.
    if (test.status !== 'failed' || !answer) return results.passed(item, duration);
    const message = new vscode.TestMessage(failureMessage(test, answer));
    // In the source, the message would repeat the diagnostic and outlive the run.
    message.location = locationIn(this.run, test.reason ?? test);
    results.failed(item, message, duration);
  }
}

function failureMessage(test: TestResult, answer: Answer): string {
  const { cause, chain, meanwhile } = answer;
  const next = nextStep(answer);
  const paragraphs = [
    reasonText(test),
    chain.map(({ title }, depth) => `${depth === 0 ? 'Cause' : 'Because'}: ${title}`).join('\n'),
    test.causes.find(({ finding }) => finding === cause?.finding)?.grounds,
    cause?.culpritTest && `Culprit: ${cause.culpritTest}`,
    meanwhile.map(({ title }) => `Meanwhile: ${title}`).join('\n'),
    next && `Next: ${next}`,
    test.failure !== test.reason?.text && test.failure?.slice(0, MESSAGE_LIMIT),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function fingerprintFailures({ tests }: Triage): string {
  const failures = tests.filter(hasFailure);
  const parts = failures.map(({ id, source, findings, reason }) => [
    id,
    source?.file,
    findings,
    reason,
  ]);
  return JSON.stringify([tests.length, parts]);
}
