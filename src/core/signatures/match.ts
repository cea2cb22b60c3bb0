import { cite } from '../model/cite';
import { uniqueBy } from '../model/collections';
import type { Evidence, FindingDraft } from '../model/findings';
import type { FullRecord, TimeRange } from '../model/records';
import type { TestResult } from '../model/tests';
import { plural, shorten } from '../model/text';
import type { ColumnStore } from '../store/column-store';
import { countBy } from '../store/query/aggregate';
import { toCondition, type Condition } from '../store/query/condition';
import { evaluate } from '../store/query/evaluate';
import { takePage } from '../store/query/order';
import { parseQuery } from '../store/query/parse';
import { spanning } from '../store/segment';
import type { Signature } from './file';

const CITED = 4;
const BATCH = 5000;

export async function matchSignature(
  signature: Signature,
  store: ColumnStore,
  tests: readonly TestResult[],
): Promise<FindingDraft | null> {
  const { name, query, minCount = 1, owner = null, link = null, advice } = signature;
  const condition = parseQuery(query);
  const matches = await evaluate(store, condition);
  const { total, groups } = countBy(matches, 'file', { withRanges: true });
  const quoting = await matchingTests(condition, store, tests);
  // A report's failure text is no record, but it may be the only place that holds the words.
  const count = total || (isTextOnly(condition) ? quoting.length : 0);
  if (count < minCount) return null;

  const ids = [...takePage(matches, 0, CITED), ...takePage(matches, Math.max(0, total - 1), 1)];
  const records = await store.read([...new Set(ids)]);
  const failing = quoting.some(({ status, informing }) => status === 'failed' && !informing);
  const title = `Known failure: ${name}`;
  const where = total
    ? `${plural(total, 'record')} in ${plural(groups.length, 'file')}`
    : `the failure text of ${plural(count, 'test')}`;
  return {
    severity: signature.severity ?? (failing ? 'error' : 'warning'),
    title,
    summary: `The team's signature ${shorten(query, 200)} matches ${where}.`,
    identity: [name],
    facts: { name, matches: count, owner, link },
    evidence: uniqueBy(
      [
        ...records.map((record, index) => cite(record, labelMatch(record, index, records))),
        ...quoting.slice(0, CITED).map(citeFailure),
      ],
      ({ file, line }) => `${file}:${line}`,
    ),
    confidence:
      quoting.length > 0
        ? {
            level: 'high',
            reason: "The test's own failure matches the whole of the signature's query.",
          }
        : {
            level: 'medium',
            reason: 'The signature matches, but not the failure of any test.',
          },
    range: spanning([...groups.map(({ range }) => range), ...(total ? [] : quoting.map(testSpan))]),
    nextSteps: [advice?.trim(), owner && `Tell ${owner}.`, link && `See ${link}`].flatMap(
      (step) => step || [],
    ),
    explains: signature.severity === 'info' ? [] : quoting.map(({ id }) => id),
    hints: quoting.map(({ id }) => ({ kind: 'test', testId: id, role: 'failing', message: title })),
    queries: total ? [{ label: 'Matching records', query }] : [],
  };
}

/** Text has no fields, so a query that names any must also match a line that the test printed. */
async function matchingTests(
  condition: Condition,
  store: ColumnStore,
  tests: readonly TestResult[],
): Promise<TestResult[]> {
  const failureText = ({ failure, reason }: TestResult): string =>
    [failure, reason?.text].join('\n');
  const quoting = tests.filter(
    (test) => test.group !== undefined && !test.followsFrom && inText(condition, failureText(test)),
  );
  if (quoting.length === 0 || isTextOnly(condition)) return quoting;

  const matches = await evaluate(store, {
    kind: 'all',
    of: [condition, toCondition({ source: 'log', pod: '', unit: '', node: '' })],
  });
  const printed = new Set<string>();
  for (
    let at = 0, ids = takePage(matches, 0, BATCH);
    ids.length > 0;
    ids = takePage(matches, (at += BATCH), BATCH)
  ) {
    for (const { message } of await store.read(ids)) printed.add(message.trim());
  }
  const lines = [...printed];
  return quoting.filter((test) => {
    const text = failureText(test);
    return lines.some((line) => text.includes(line));
  });
}

/** Whether a text holds the query's words and phrases; undefined if the query has none to decide by. */
function inText(condition: Condition, text: string): boolean | undefined {
  switch (condition.kind) {
    case 'literal':
      return text.toLowerCase().includes(condition.text.toLowerCase());
    case 'pattern':
      return condition.pattern.test(text);
    case 'not':
      return inText(condition.of, text) === true ? false : undefined;
    case 'all':
    case 'any': {
      const verdicts = condition.of.map((part) => inText(part, text));
      const decisive = condition.kind === 'any';
      if (verdicts.includes(decisive)) return decisive;
      return verdicts.includes(!decisive) ? !decisive : undefined;
    }
    default:
      return undefined;
  }
}

function isTextOnly(condition: Condition): boolean {
  if (condition.kind === 'literal' || condition.kind === 'pattern') return true;
  if (condition.kind === 'not') return isTextOnly(condition.of);
  return (condition.kind === 'all' || condition.kind === 'any') && condition.of.every(isTextOnly);
}

function labelMatch(record: FullRecord, index: number, cited: readonly FullRecord[]): string {
  if (cited.length === 1) return 'The only match';
  if (index === 0) return 'The first match';
  return record === cited.at(-1) ? 'The last match' : 'Another match';
}

function citeFailure(test: TestResult): Evidence {
  const { file, line } = test.reason ?? test;
  return cite({ file, line, time: test.end, message: test.reason?.text }, 'A test fails this way');
}

function testSpan({ start, end }: TestResult): TimeRange | null {
  return start === null || end === null ? null : { from: start, to: end };
}
