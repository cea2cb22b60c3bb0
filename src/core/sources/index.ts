import { uniqueBy } from '../model/collections';
import { UNEXPLAINED_RULE, type Finding } from '../model/findings';
import type { SourceHint, SourceMark, SourcePlace } from '../model/places';
import type { TestResult } from '../model/tests';
import { Checkout } from './checkout';
import { findDefinitions } from './definitions';
import type { Definition, Sought } from './definitions/definition';
import { locateFrame } from './frame';
import { choosePlaces, findLiterals } from './literal';
import { locateLoadTest, locateMeasurement } from './measurement';
import { locateScriptHint } from './scripts/locate';
import { locateUnit } from './unit';
import { withPrediction } from './unit-prediction';
import { locateWait } from './waits';
import { Forest } from './waits/trees';

export interface Workspace {
  roots: readonly string[];
  installPaths?: Record<string, string>;
}

/** What has been found in one workspace. A new `Workspace` object takes a new look at the disk. */
interface Search {
  checkout: Promise<Checkout>;
  definitions: Map<Sought, Definition | undefined>;
}

const MAX_FRAMES = 50;
const searches = new WeakMap<Workspace, Search>();

/** By test id. */
export async function locateTests(
  workspace: Workspace,
  tests: readonly TestResult[],
): Promise<Record<string, SourcePlace>> {
  if (tests.length === 0) return {};
  const definitions = await define(workspace, tests);
  const checkout = await currentSearch(workspace).checkout;
  const places: Record<string, SourcePlace> = {};
  for (const test of tests) {
    const place = definitions.get(test)?.place ?? (await locateLoadTest(checkout, test, tests));
    if (place) places[test.id] = place;
  }
  return places;
}

/** Each finding's hints as marks, by finding id. */
export async function locateHints(
  workspace: Workspace,
  findings: readonly Finding[],
  tests: readonly TestResult[],
): Promise<Record<string, SourceMark[]>> {
  const hints = findings.flatMap((finding) => finding.hints);
  if (hints.length === 0) return {};
  const testsById = new Map(tests.map((test) => [test.id, test]));
  const subjects = new Map<SourceHint, Sought>();
  for (const hint of hints) {
    const test = 'testId' in hint ? testsById.get(hint.testId) : undefined;
    if (test) subjects.set(hint, test);
    else if (hint.kind === 'test-name') subjects.set(hint, { name: hint.name });
  }
  const testsNear = ({ hints, explains }: Finding): TestResult[] =>
    hints.some(({ kind }) => kind === 'literal')
      ? [...explains, ...hints.flatMap((hint) => ('testId' in hint ? hint.testId : []))].flatMap(
          (id) => testsById.get(id) ?? [],
        )
      : [];
  const definitions = await define(workspace, [
    ...subjects.values(),
    ...findings.flatMap(testsNear),
  ]);
  const checkout = await currentSearch(workspace).checkout;
  const literals = findLiterals(
    checkout,
    hints.flatMap((hint) => (hint.kind === 'literal' ? hint.text : [])),
  );

  const forest = new Forest(checkout);

  const markHint = async (hint: SourceHint, finding: Finding): Promise<SourceMark[]> => {
    const test = subjects.get(hint);
    const definition = test && definitions.get(test);
    const at = (place: SourcePlace | undefined): SourceMark[] =>
      place ? [{ ...place, kind: hint.kind, message: hint.message }] : [];
    switch (hint.kind) {
      case 'test':
      case 'test-name':
        return at(definition?.place);
      case 'wait':
        return test ? locateWait(forest, hint, test, definition) : [];
      case 'unit':
        return at(locateUnit(checkout, hint.unit, workspace.installPaths)).map((mark) => ({
          ...mark,
          message: withPrediction(hint, mark, workspace.installPaths),
        }));
      case 'measurement':
        return at(await locateMeasurement(checkout, hint));
      case 'literal':
        return choosePlaces(
          literals.get(hint.text) ?? [],
          testsNear(finding).flatMap((near) => definitions.get(near) ?? []),
        ).flatMap(at);
      case 'script':
        return definition
          ? locateScriptHint(
              checkout,
              hint,
              { name: test.name, definition },
              workspace.installPaths,
            )
          : [];
    }
  };
  const marks: Record<string, SourceMark[]> = {};
  try {
    for (const finding of findings) {
      const found: SourceMark[][] = [];
      for (const hint of finding.hints) found.push(await markHint(hint, finding));
      const frames = finding.explains
        .slice(0, MAX_FRAMES)
        .flatMap((id) => testsById.get(id) ?? [])
        .flatMap((test) => locateFrame(checkout, test));
      const hinted = found.flat();
      const lineKey = ({ file, line }: SourceMark): string => `${file}:${line}`;
      const taken = new Set(hinted.map(lineKey));
      // A wait that ran out is the failing statement, and is marked more exactly.
      const waitedIn = new Set(hinted.flatMap(({ kind, file }) => (kind === 'wait' ? file : [])));
      const own = uniqueBy(frames, lineKey).filter(
        (frame) => !taken.has(lineKey(frame)) && !waitedIn.has(frame.file),
      );
      // With no cause to point at, the line that failed is the best place to start.
      marks[finding.id] =
        finding.rule === UNEXPLAINED_RULE ? [...own, ...hinted] : [...hinted, ...own];
    }
  } finally {
    forest.free();
  }
  return marks;
}

/** A test's scripts are checked only against a unit file, so the finding says how to supply one. */
export function withMarks(finding: Finding, sources: SourceMark[]): Finding {
  const script = finding.hints.find((hint) => hint.kind === 'script');
  if (!script || sources.some(({ kind }) => kind === 'unit' || kind === 'script')) {
    return { ...finding, sources };
  }
  const missing = `No script was found that drives ${script.unit}. If its unit file has another name in the workspace, map it in the setting inquest.systemd.installPaths.`;
  return { ...finding, sources, unknowns: [...finding.unknowns, missing] };
}

function currentSearch(workspace: Workspace): Search {
  const search = searches.get(workspace) ?? {
    checkout: Checkout.open(workspace.roots),
    definitions: new Map(),
  };
  searches.set(workspace, search);
  return search;
}

async function define(
  workspace: Workspace,
  tests: readonly Sought[],
): Promise<Search['definitions']> {
  const { checkout, definitions } = currentSearch(workspace);
  const fresh = [...new Set(tests)].filter((test) => !definitions.has(test));
  const found = await findDefinitions(await checkout, fresh);
  for (const test of fresh) definitions.set(test, found.get(test));
  return definitions;
}
