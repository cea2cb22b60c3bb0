import path from 'node:path';
import type { SourceHint, SourcePlace } from '../model/places';
import type { TestResult } from '../model/tests';
import {
  type Checkout,
  FileCache,
  lineRange,
  onlyBest,
  withoutCopies,
  toPlace,
  readSource,
} from './checkout';
import type { SourceFile } from './checkout';
import { fillHoles, HOLE } from './go/templates';

type MeasurementHint = Extract<SourceHint, { kind: 'measurement' }>;

const IDENTIFIER = /^[\s-]*identifier:(.*)/i;
const ACTION = /^\s*action:(.*)/i;
const MODULE = /^\s*path:\s*["']?([\w./-]+\.ya?ml)/gm;

/** Configs are Go templates, not YAML, until they are rendered, so they are read by the line. */
const measurements = new FileCache((text) => {
  const found: { identifier: string; action: string | null; line: number }[] = [];
  if (!/identifier:/i.test(text) || !/\bmethod:/i.test(text)) return found;
  for (const [row, line] of text.split('\n').entries()) {
    const identifier = IDENTIFIER.exec(line)?.[1];
    const action = ACTION.exec(line)?.[1];
    const last = found.at(-1);
    if (identifier) found.push({ identifier: readValue(identifier), action: null, line: row + 1 });
    else if (action && last) last.action ??= readValue(action);
  }
  return structuredClone(found);
});

export async function locateMeasurement(
  checkout: Checkout,
  hint: Pick<MeasurementHint, 'identifier' | 'action' | 'config'>,
): Promise<SourcePlace | undefined> {
  const config = hint.config === null ? undefined : checkout.rebase(hint.config);
  const sources = config
    ? withModules(checkout, config)
    : checkout.files.filter(({ file }) => /\.ya?ml$/.test(file));
  const candidates: { source: SourceFile; line: number; score: number }[] = [];
  for (const source of sources) {
    let best: (typeof candidates)[number] | undefined;
    for (const { identifier, action, line } of await measurements.get(source)) {
      const pieces = identifier.split(HOLE);
      const known = pieces.join('').length;
      if ((pieces.length > 1 && known < 4) || !fillHoles(pieces, hint.identifier)) continue;
      // A measurement fails when it is gathered, which is its last call.
      const agreement =
        action === (hint.action ?? 'gather') ? 2 : Number(action?.includes(HOLE) ?? 1);
      const score = known * 4 + agreement;
      if (!best || score >= best.score) best = { source, line, score };
    }
    if (best) candidates.push(best);
  }
  const found = onlyBest(
    withoutCopies(candidates, ({ source }) => source),
    ({ score }) => score,
  );
  return found && toPlace(found.source, lineRange(readSource(found.source), found.line));
}

/** ClusterLoader2 reports `NAME overall (CONFIG)`, and each step as `NAME: STEP[ - IDENTIFIER]`. */
export async function locateLoadTest(
  checkout: Checkout,
  test: TestResult,
  tests: readonly TestResult[],
): Promise<SourcePlace | undefined> {
  if (test.classname !== 'ClusterLoaderV2') return undefined;
  const lead = `${test.name.split(/: | overall \(/, 1)[0]} overall (`;
  const overall = [test, ...tests].find(({ name }) => name.startsWith(lead));
  const config = overall?.name.slice(lead.length, -1) ?? null;
  const identifier = overall === test ? undefined : test.name.split(/\] - /)[1];
  const measured =
    identifier && (await locateMeasurement(checkout, { identifier, action: 'gather', config }));
  if (measured) return measured;
  const source = config === null ? undefined : checkout.rebase(config);
  if (!source) return undefined;
  const text = readSource(source);
  const named = text.split('\n').findIndex((line) => line.startsWith('name:'));
  return toPlace(source, lineRange(text, Math.max(0, named) + 1));
}

/** The paths of modules, at any depth, are relative to the top config's folder. */
function withModules(checkout: Checkout, config: SourceFile): SourceFile[] {
  const sources = new Set([config]);
  for (const source of sources) {
    for (const [, module = ''] of readSource(source).matchAll(MODULE)) {
      const file = path.posix.join(config.file, '..', module);
      const named = checkout.named(path.posix.basename(file));
      const found = named.find((other) => other.root === config.root && other.file === file);
      if (found) sources.add(found);
    }
  }
  return [...sources];
}

function readValue(text: string): string {
  const value = text.slice(0, 400).replace(/\{\{.*?\}\}/g, HOLE);
  return (value.split(' #', 1)[0] ?? '').trim().replace(/^["']|["']$/g, '');
}
