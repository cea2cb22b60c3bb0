import { uniqueBy } from '../../model/collections';
import type { SourceHint, SourceMark, SourcePlace } from '../../model/places';
import { formatSeconds } from '../../model/text';
import { isSameFile, type SourceFile } from '../checkout';
import type { Definition, Sought } from '../definitions/definition';
import { nodeRange } from '../parser';
import { go } from './go';
import { python } from './python';
import { shell } from './shell';
import type { Forest, Trees } from './trees';
import { type Dialect, type Lines, touches, type Wait } from './wait';

type WaitHint = Extract<SourceHint, { kind: 'wait' }>;

interface Scope {
  source: SourceFile;
  lines: Lines;
}

const DIALECTS = [go, python, shell];
const HELPER_DEPTH = 2;
const MAX_HELPERS = 40;
const MAX_USES = 3;

/** Marks the timeout that ran out where it is used and, if that is elsewhere, where it is set. */
export async function locateWait(
  forest: Forest,
  hint: WaitHint,
  test: Sought,
  definition: Definition | undefined,
): Promise<SourceMark[]> {
  const cited = (test.citedSources ?? []).flatMap(({ file, line }): Scope[] => {
    const source = forest.checkout.rebase(file);
    return source ? [{ source, lines: { line, endLine: line } }] : [];
  });
  const body = definition && { source: definition.place, lines: definition.body };
  const dialect = DIALECTS.find(({ files }) => files.test((body ?? cited[0])?.source.file ?? ''));
  if (!dialect) return [];
  const own = cited.filter(({ source }) => dialect.files.test(source.file));
  const trees = forest.treesIn(dialect.language);
  return markWaits(await findWaits(trees, dialect, hint.waitSec, body, own), hint);
}

async function findWaits(
  trees: Trees,
  dialect: Dialect,
  waitSec: number | null,
  body: Scope | undefined,
  cited: Scope[],
): Promise<Wait[]> {
  const waitsIn = async (scopes: Scope[]): Promise<Wait[]> => {
    const waits: Wait[][] = [];
    for (const { source, lines } of scopes) {
      waits.push(await dialect.waitsIn(trees, await trees.open(source), lines));
    }
    return waits
      .flat()
      .filter(({ amount }) => waitSec === null || ranOutAfter(amount.sec, waitSec));
  };
  const inTest = body ? await waitsIn([body]) : [];
  for (const scope of cited) {
    // A cited line is also inside the calls whose closures hold it.
    const [failed] = (await waitsIn([scope])).sort((a, b) => countLines(a) - countLines(b));
    if (!failed) continue;
    const isInTest = body && isSameFile(body.source, failed.use) && touches(body.lines, failed.use);
    return isInTest ? [failed, ...findTwins(failed, inTest)] : [failed];
  }
  // The source may have changed since the run, so the length decides when no cited line does.
  if (waitSec === null) return [];
  // A default that other tests share is a poorer guess than the test's own number.
  const own = inTest.filter(({ use, amount }) => isSameFile(use, amount.place));
  if (inTest.length > 0) return own.length > 0 ? own : inTest;
  for (let scopes of [cited, body ? [body] : []]) {
    for (let depth = 0; depth < HELPER_DEPTH; depth++) {
      scopes = await findHelpers(trees, dialect, scopes);
      const waits = await waitsIn(scopes);
      const amounts = uniqueBy(waits, ({ amount }) => placeKey(amount.place));
      if (amounts.length > 0) return amounts.length === 1 ? waits : [];
    }
  }
  return [];
}

/** The same number written again, or the same constant used a time or two more. */
function findTwins(failed: Wait, waits: Wait[]): Wait[] {
  const alike = waits.filter(
    ({ callee, amount }) => callee === failed.callee && amount.sec === failed.amount.sec,
  );
  if (isInline(failed)) return alike.filter(isInline);
  const uses = alike.filter(
    ({ amount }) => placeKey(amount.place) === placeKey(failed.amount.place),
  );
  return uses.length <= MAX_USES ? uses : [];
}

function isInline({ use, amount }: Pick<Wait, 'use' | 'amount'>): boolean {
  return isSameFile(use, amount.place) && touches(use, amount.place);
}

async function findHelpers(trees: Trees, dialect: Dialect, scopes: Scope[]): Promise<Scope[]> {
  const helpers: Scope[] = [];
  for (const { source, lines } of scopes) {
    for (const { file, node } of await dialect.listHelpers(
      trees,
      await trees.open(source),
      lines,
    )) {
      helpers.push({ source: file, lines: nodeRange(node) });
    }
  }
  return uniqueBy(helpers, ({ source, lines }) => `${source.file}:${lines.line}`).slice(
    0,
    MAX_HELPERS,
  );
}

/** A wait is noticed to have run out at its next poll, so a little late. */
function ranOutAfter(timeoutSec: number, waitedSec: number): boolean {
  const late = waitedSec - timeoutSec;
  return late >= -0.5 && late <= Math.max(1, timeoutSec * 0.03);
}

function countLines({ statement }: Wait): number {
  return statement.endLine - statement.line;
}

function markWaits(waits: Wait[], { message, suggestedSec }: WaitHint): SourceMark[] {
  const marks = waits.flatMap(({ use, amount }): SourceMark[] => {
    const setting: SourceMark = { ...amount.place, kind: 'wait', message };
    if (suggestedSec !== null && suggestedSec > amount.sec) {
      const title = `Wait ${formatSeconds(suggestedSec)} instead of ${formatSeconds(amount.sec)}`;
      setting.fix = { title, newText: amount.rewrite(suggestedSec) };
    }
    return isInline({ use, amount }) ? [setting] : [{ ...use, kind: 'wait', message }, setting];
  });
  return uniqueBy(marks, placeKey);
}

function placeKey({ root, file, line, column }: SourcePlace): string {
  return `${root}/${file}:${line}:${column}`;
}
