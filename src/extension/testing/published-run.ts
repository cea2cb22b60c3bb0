import { setImmediate as yieldToEditor } from 'node:timers/promises';
import * as vscode from 'vscode';
import { groupBy } from '../../core/model/collections';
import type { Finding } from '../../core/model/findings';
import type { SourcePlace } from '../../core/model/places';
import type { Triage } from '../../core/model/run';
import type { TestResult, TestStatus } from '../../core/model/tests';
import { formatCount, shorten } from '../../core/model/text';
import type { OpenRun } from '../api';
import { toUri } from '../documents/address';
import { pageAround } from '../documents/pages';
import { isFailure, splitTags } from '../panel/wording';
import { plainText } from '../plain-text';
import { sourceLocation } from '../shell';

const GROUP_LABELS: Record<TestStatus, string> = {
  failed: 'Failed',
  flaky: 'Flaky',
  passed: 'Passed',
  skipped: 'Skipped',
};
/** Passed and skipped tests beyond this many are published when their group is unfolded. */
const EAGER_LIMIT = 300;
const BATCH = 200;
const MESSAGE_LIMIT = 8000;

/** One run's tests in the Testing view, grouped by status. */
export class PublishedRun {
  private readonly unfilled = new Map<vscode.TestItem, TestResult[]>();
  private readonly items = new Map<string, vscode.TestItem>();
  private readonly testIds = new WeakMap<vscode.TestItem, string>();
  private readonly fingerprint: string;
  private readonly removal = new AbortController();

  constructor(
    private readonly controller: vscode.TestController,
    readonly run: OpenRun,
    private triage: Triage,
  ) {
    this.fingerprint = fingerprintOf(triage);
    controller.label = plainText(`Inquest: ${run.name}`);
    for (const [status, tests] of groupBy(triage.tests, (test) => test.status)) {
      const group = controller.createTestItem(`${run.path} ${status}`, GROUP_LABELS[status]);
      group.description = formatCount(tests.length);
      group.sortText = status;
      group.canResolveChildren = tests.length > EAGER_LIMIT && !tests.some(isFailure);
      controller.items.add(group);
      this.unfilled.set(group, tests);
    }
  }

  /** Publishes an unfolded group or, with none given, all that need no unfolding. */
  async publish(unfolded?: vscode.TestItem): Promise<void> {
    const groups = [...this.unfilled].filter(([group]) =>
      unfolded ? group === unfolded : !group.canResolveChildren,
    );
    if (groups.length === 0) return;
    for (const [group] of groups) this.unfilled.delete(group);
    const unplaced = groups.flatMap(([, tests]) => tests.filter((test) => !isFailure(test)));
    const places = await this.run.engine.locateTests(
      { sourceRoots: this.run.request.sourceRoots ?? [], testIds: unplaced.map((test) => test.id) },
      this.removal.signal,
    );
    const request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
    const results = this.controller.createTestRun(request, plainText(this.run.name), false);
    try {
      // The view's summary and badge count only the latest results, so failures are in each.
      for (const test of this.triage.tests.filter(isFailure)) {
        const item = this.items.get(test.id);
        if (item) this.report(results, item, test);
      }
      for (const [group, tests] of groups) {
        for (const [index, test] of tests.entries()) {
          if (index % BATCH === 0) await yieldToEditor(undefined, { signal: this.removal.signal });
          const item = this.createItem(test, test.source ?? places[test.id]);
          group.children.add(item);
          this.report(results, item, test);
        }
      }
    } finally {
      results.end();
    }
  }

  /** Takes in a newer analysis. False if it differs by more than lines that moved. */
  update(triage: Triage): boolean {
    if (triage === this.triage) return true;
    if (fingerprintOf(triage) !== this.fingerprint) return false;
    this.triage = triage;
    for (const { id, source } of triage.tests) {
      const item = this.items.get(id);
      if (item && source) item.range = sourceLocation(source).range;
    }
    return true;
  }

  testOf(item: vscode.TestItem): TestResult | undefined {
    const id = this.testIds.get(item);
    return this.triage.tests.find((test) => test.id === id);
  }

  findingsOf(test: TestResult): Finding[] {
    return this.triage.findings.filter((finding) => test.findings.includes(finding.id));
  }

  remove(): void {
    this.removal.abort();
    this.controller.items.replace([]);
  }

  private createItem(test: TestResult, place: SourcePlace | undefined): vscode.TestItem {
    const { title, tags } = splitTags(test.name);
    const location = place && sourceLocation(place);
    // The editor reserves NUL, which a test's name may hold.
    const id = JSON.stringify(test.id);
    const item = this.controller.createTestItem(id, plainText(shorten(title, 300)), location?.uri);
    item.range = location?.range;
    item.description = plainText(tags);
    this.items.set(test.id, item);
    this.testIds.set(item, test.id);
    return item;
  }

  private report(results: vscode.TestRun, item: vscode.TestItem, test: TestResult): void {
    const duration = test.durationSec === null ? undefined : test.durationSec * 1000;
    if (test.status === 'skipped') return results.skipped(item);
    // A flake passed in the end, and its group says that it was one.
    if (test.status !== 'failed') return results.passed(item, duration);
    const causes = this.findingsOf(test).map(({ title, summary }) => `${title}\n${summary}`);
    const failure = test.failure?.slice(0, MESSAGE_LIMIT) ?? 'The report gives no message.';
    const message = new vscode.TestMessage([...causes, failure].join('\n\n'));
    // In the source, the message would repeat the diagnostic and outlive the run.
    message.location = this.reportLocation(test);
    results.failed(item, message, duration);
  }

  private reportLocation({ file, line }: TestResult): vscode.Location {
    const bytes = this.triage.files.find((info) => info.path === file)?.bytes ?? 0;
    const page = pageAround(line, bytes, line);
    const position = new vscode.Position(line - (page?.from ?? 1), 0);
    return new vscode.Location(toUri({ run: this.run.path, file, page }), position);
  }
}

function fingerprintOf({ tests }: Triage): string {
  const failures = tests.filter(isFailure);
  const parts = failures.map(({ id, source, findings }) => [id, source?.file, findings]);
  return JSON.stringify([tests.length, parts]);
}
