import * as z from 'zod/mini';
import { listSections } from '../../compare/wording';
import { comparisons } from '../comparisons';
import type { Disguise } from './disguise';
import { isoTime, outlineTitle } from './outlines';
import { defineTool, text, type Entry } from './tool';

/** So many rows of each kind come before the rest of any. */
const FIRST_ROWS = 8;

export const compareTool = defineTool({
  title: 'Compare CI runs',
  description:
    'Groups the failures of several runs, to tell a flake from a lasting fault. With a passing run, lists ' +
    'what a failed run has that it lacks: use that when triage knows no cause.',
  arguments: {
    runs: z
      .array(z.string())
      .check(z.minLength(1), z.describe('Paths of two or more runs, or of one folder of runs.')),
    passing: z.optional(text('A run that passed. With it, one run is enough.')),
  },
  async answer({ runs: given, passing }, context) {
    const disguises = new Map<string, Disguise>();
    const { runs, groups } = await comparisons({
      async withRun(runPath, work) {
        const { requests, disguise } = await context.open(runPath);
        disguises.set(runPath, disguise);
        return work(requests);
      },
    }).compare({ runs: given, passing, workspace: await context.workspace(undefined) });
    // Each entry is told with its own run's placeholders, so that other tools can read them back.
    const entry = (list: string, run: string, value: object): Entry => ({
      list,
      value: runs.length > 1 ? { run, ...value } : value,
      disguise: disguises.get(run),
    });
    const news = (from: number, to?: number): Entry[] =>
      runs.flatMap(({ path, difference }) =>
        (difference ? listSections(difference) : []).flatMap(({ kind, rows }) =>
          rows.slice(from, to).map(({ text, note, at, findingId, query }) =>
            entry('new', path, {
              kind,
              quoted: text,
              note,
              file: at?.file,
              line: at?.line,
              finding: findingId,
              query,
            }),
          ),
        ),
      );
    const failures = groups.map(({ title, severity, sightings, firstSeen, lastSeen }) => {
      const { run, finding } =
        sightings.find((each) => each.finding.title === title) ?? sightings[0]!;
      const [cited] = finding.evidence;
      return entry('failures', runs[run]!.path, {
        ...{
          finding: finding.id,
          severity,
          ...outlineTitle(finding),
          file: cited?.file,
          line: cited?.line,
        },
        inRuns: sightings.length,
        firstSeen: isoTime(firstSeen),
        lastSeen: isoTime(lastSeen),
      });
    });
    return {
      head: { runs: runs.length },
      entries: [
        ...runs.flatMap(({ path, error }) =>
          error === null ? [] : entry('notRead', path, { error }),
        ),
        ...runs.flatMap(({ path, difference }) =>
          (difference?.caveats ?? []).map((caveat) => entry('caveats', path, { caveat })),
        ),
        ...news(0, FIRST_ROWS),
        ...failures,
        ...news(FIRST_ROWS),
      ],
      hint:
        passing &&
        'What is new is in the order in which to read it. Being new does not make it the cause.',
    };
  },
});
