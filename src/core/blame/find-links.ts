import type { Cluster } from '../cluster';
import { uniqueBy } from '../model/collections';
import { subjectKey } from '../model/subjects';
import type { FailedTest } from '../tests/failure/failed-test';
import type { Footprints } from '../tests/footprint';
import type { RunTest } from '../tests/run-test';
import { FootprintLinks } from './by-footprint';
import { NameLinks } from './by-name';
import { symptomLinks } from './by-symptom';
import { BASES, CONFIDENCES, type Link } from './link';
import { Scope } from './scope';
import { chainFrom, isVague, type TracedFault } from './traced-fault';
import { cameAfterWait, timeHeldInTest } from './timing';

/** For each failed test, the faults that may lie behind it, the best first. */
export async function findLinks(
  failures: readonly FailedTest[],
  tracedFaults: readonly TracedFault[],
  cluster: Cluster,
  footprints: Footprints,
): Promise<Map<FailedTest, Link[]>> {
  const linked = new Map<FailedTest, Link[]>();
  if (failures.length === 0 || tracedFaults.length === 0) return linked;
  const scope = new Scope(cluster, footprints);
  const noticeable = tracedFaults.filter(({ fault }) => fault.symptoms?.length);
  // A vague fault leads a test to the one behind it, and by itself to nothing.
  const traceable = tracedFaults.filter((each) =>
    isVague(each) ? each.causes.length > 0 : each.fault.explains !== 'by-symptom',
  );
  const byName = new NameLinks(traceable, cluster, scope);
  const byFootprint = new FootprintLinks(traceable, noticeable, scope, footprints);

  for (const failed of failures) {
    const { test } = failed;
    const keepInScope = async (links: Link[]): Promise<Link[]> => {
      const kept: Link[] = [];
      for (const link of links) {
        const { traced, basis } = link;
        const isLoose =
          basis === 'symptom' || (basis === 'name' && traced.fault.subjects[0]?.kind === 'Unit');
        if (failed.waited && cameAfterWait(traced, test)) continue;
        if (await scope.isInOtherCluster(link, failed)) continue;
        if (!isLoose || !(await scope.meansAnother(traced, failed))) kept.push(link);
      }
      return kept;
    };
    const direct = [...symptomLinks(failed, noticeable, scope), ...(await byName.find(failed))];
    const sure = await keepInScope(direct);
    const links = sure.length > 0 ? sure : await keepInScope(await byFootprint.find(failed));
    linked.set(failed, bestFirst(test, links));
  }
  // What failed one test is no clue to another's failure.
  const taken = new Set(
    [...linked.values()]
      .flat()
      .flatMap((link) => (link.confidence === 'low' ? [] : chainFrom(link.traced))),
  );
  const isClue = ({ confidence, traced }: Link): boolean =>
    confidence !== 'low' || !taken.has(traced);
  return new Map(Array.from(linked, ([failed, links]) => [failed, links.filter(isClue)]));
}

/** Keeps the near end of each chain, from which the rest is reached. */
function bestFirst(test: RunTest, links: Link[]): Link[] {
  const ranked = links.toSorted(
    (a, b) =>
      CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) ||
      BASES.indexOf(a.basis) - BASES.indexOf(b.basis) ||
      timeHeldInTest(b.traced, test) - timeHeldInTest(a.traced, test),
  );
  // Of one object's successive troubles, the test met the one that filled its wait.
  const unique = uniqueBy(ranked, ({ traced }) => {
    const { subjects, explains = 'fully' } = traced.fault;
    // A test that checks for a fault objects to every instance of it.
    return subjects[0] && explains === 'fully'
      ? `${traced.rule} ${subjectKey(subjects[0])}`
      : traced;
  });
  const specific = unique.filter(({ traced }) => !isVague(traced));
  const told = specific.length > 0 ? specific : unique;
  const kept = told.filter(
    ({ traced }) => !unique.some((other) => supersedes(other.traced, traced)),
  );
  const behind = new Set(kept.flatMap(({ traced }) => chainFrom(traced).slice(1)));
  return kept.filter(({ traced }) => !behind.has(traced));
}

/** A rollout or a Job waits for its newest pods, however ill the ones that they replace. */
function supersedes(newer: TracedFault, older: TracedFault): boolean {
  const owners = ({ aliases }: TracedFault, kind: string): string[] =>
    aliases.flatMap(({ subject }) => (subject.kind === kind ? subjectKey(subject) : []));
  const share = (kind: string): boolean =>
    owners(older, kind).some((key) => owners(newer, kind).includes(key));
  return (
    (newer.born ?? NaN) > (older.born ?? NaN) &&
    newer.fault.ending !== 'recovered' &&
    [newer, older].every(({ fault }) => fault.subjects[0]?.kind === 'Pod') &&
    (share('Job') || (share('Deployment') && !share('ReplicaSet')))
  );
}
