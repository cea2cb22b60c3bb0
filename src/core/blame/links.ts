import type { Cluster } from '../cluster';
import { uniqueBy } from '../model/collections';
import { subjectKey } from '../model/subjects';
import type { Footprints } from '../tests/footprint';
import type { RunTest } from '../tests/run-test';
import { FootprintLinks } from './by-footprint';
import { NameLinks } from './by-name';
import { symptomLinks } from './by-symptom';
import { BASES, CONFIDENCES, type Link } from './link';
import { Scope } from './scope';
import { chainFrom, isVague, type Suspect } from './suspect';
import { cameAfterWait, timeHeldInTest } from './timing';
import { describeVictim } from './victim';

/** For each failed test, the faults that may lie behind it, the best first. */
export async function findLinks(
  failed: readonly RunTest[],
  suspects: readonly Suspect[],
  cluster: Cluster,
  footprints: Footprints,
): Promise<Map<RunTest, Link[]>> {
  const linked = new Map<RunTest, Link[]>();
  if (failed.length === 0 || suspects.length === 0) return linked;
  const scope = new Scope(cluster, footprints);
  const noticeable = suspects.filter(({ fault }) => fault.symptoms?.length);
  // A vague fault leads a test to the one behind it, and by itself to nothing.
  const telling = suspects.filter((each) =>
    isVague(each) ? each.causes.length > 0 : each.fault.explains !== 'by-symptom',
  );
  const byName = new NameLinks(telling, cluster, scope);
  const byFootprint = new FootprintLinks(telling, scope, footprints);

  const kinds = await cluster.kinds();
  for (const test of failed) {
    const victim = describeVictim(test, kinds);
    const isInScope = ({ suspect }: Link): boolean =>
      !scope.inOtherCluster(suspect, victim) && !(victim.waited && cameAfterWait(suspect, test));
    const direct = [...symptomLinks(victim, noticeable, scope), ...(await byName.find(victim))];
    const sure: Link[] = [];
    for (const link of direct.filter(isInScope)) {
      const isLoose = link.basis === 'symptom' || link.suspect.fault.subjects[0]?.kind === 'Unit';
      if (!isLoose || !(await scope.meansAnother(link.suspect, victim))) sure.push(link);
    }
    linked.set(
      test,
      bestFirst(test, sure.length > 0 ? sure : byFootprint.find(victim).filter(isInScope)),
    );
  }
  // What failed one test is no clue to another's failure.
  const taken = new Set(
    [...linked.values()]
      .flat()
      .flatMap((link) => (link.confidence === 'low' ? [] : chainFrom(link.suspect))),
  );
  for (const [test, links] of linked) {
    linked.set(
      test,
      links.filter((link) => link.confidence !== 'low' || !taken.has(link.suspect)),
    );
  }
  return linked;
}

/** Keeps the near end of each chain, from which the rest is reached. */
function bestFirst(test: RunTest, links: Link[]): Link[] {
  const ranked = links.toSorted(
    (a, b) =>
      CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) ||
      BASES.indexOf(a.basis) - BASES.indexOf(b.basis) ||
      timeHeldInTest(b.suspect, test) - timeHeldInTest(a.suspect, test),
  );
  // Of one object's successive troubles, the test met the one that filled its wait.
  const unique = uniqueBy(ranked, ({ suspect }) => {
    const { subjects, explains = 'fully' } = suspect.fault;
    // A test that checks for a fault objects to every instance of it.
    return subjects[0] && explains === 'fully'
      ? `${suspect.rule} ${subjectKey(subjects[0])}`
      : suspect;
  });
  const specific = unique.filter(({ suspect }) => !isVague(suspect));
  const kept = specific.length > 0 ? specific : unique;
  const behind = new Set(kept.flatMap(({ suspect }) => chainFrom(suspect).slice(1)));
  return kept.filter(({ suspect }) => !behind.has(suspect));
}
