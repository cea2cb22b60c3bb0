import type { Cluster } from '../cluster';
import { KnownObject } from '../cluster/objects';
import { oneCluster } from '../cluster/one-cluster';
import { groupBy } from '../model/collections';
import type { Fault } from '../model/faults';
import type { Subject } from '../model/subjects';
import type { Rule, RuleContext } from '../rules/rule';

interface Placed {
  /** '' for a run of one cluster, and where it is not known. */
  home: string;
  fault: Fault;
}

/**
 * Runs a rule once for each cluster, and once for what lies in none. Every pass sees the files
 * outside the clusters' folders, so each keeps only the faults that are at home in it.
 */
export function clusterByCluster(context: RuleContext): (rule: Rule) => Promise<Placed[]> {
  const { cluster, toExamine } = context;
  const passes = (cluster.names.length > 0 ? [...cluster.names, ''] : []).map((home) => {
    const objects = toExamine.objects.filter((object) => object.cluster === home);
    const view = { ...context, ...oneCluster(context, home), toExamine: { ...toExamine, objects } };
    return { home, view };
  });
  return async (rule) => {
    if (passes.length === 0 || rule.spansClusters) {
      return (await rule.run(context)).map((fault) => ({
        home: fault.subjects[0]?.cluster ?? '',
        fault,
      }));
    }
    const found: Placed[] = [];
    for (const { home, view } of passes) {
      for (const fault of await rule.run(view)) {
        if (findHome(fault, cluster) === home) found.push({ home, fault });
      }
    }
    return withoutEchoes(withoutRivals(found, cluster)).map(({ home, fault }) => ({
      home,
      fault: home ? placeIn(home, fault) : fault,
    }));
  };
}

function findHome({ subjects: [main], evidence }: Fault, cluster: Cluster): string {
  if (main?.cluster || main instanceof KnownObject) return main.cluster!;
  return evidence.map(({ file }) => cluster.clusterOfFile(file)).find(Boolean) ?? '';
}

/**
 * A line outside the clusters' folders may name an object that each of them has. Its fault goes
 * to the one cluster that claims it or whose own files bear it out, and failing that to none.
 */
function withoutRivals(found: Placed[], cluster: Cluster): Placed[] {
  const isBorneOut = ({ home, fault }: Placed): boolean =>
    fault.evidence.some(({ file }) => cluster.clusterOfFile(file) === home);
  const byFirstLine = groupBy(found, (placed) => {
    const [first] = placed.fault.evidence;
    return first && !cluster.clusterOfFile(first.file) ? `${first.file}:${first.line}` : placed;
  });
  return [...byFirstLine.values()].flatMap((rivals) => {
    const placed = rivals.filter(({ home }) => home !== '');
    const unplaced = rivals.filter(({ home }) => home === '');
    const borneOut = placed.filter(isBorneOut);
    return (
      [placed, borneOut].find((some) => new Set(some.map(({ home }) => home)).size === 1) ??
      [unplaced, borneOut].find(({ length }) => length > 0) ??
      placed
    );
  });
}

/** What no cluster claims is no second fault if a cluster's own cites one of its lines. */
function withoutEchoes(found: Placed[]): Placed[] {
  const lines = ({ fault }: Placed): string[] =>
    fault.evidence.map(({ file, line }) => `${file}:${line}`);
  const cited = new Set(found.filter(({ home }) => home !== '').flatMap(lines));
  return found.filter((each) => each.home !== '' || !lines(each).some((line) => cited.has(line)));
}

function placeIn(home: string, fault: Fault): Fault {
  const place = (subject: Subject): Subject =>
    subject.cluster || subject instanceof KnownObject ? subject : { ...subject, cluster: home };
  return {
    ...fault,
    subjects: fault.subjects.map(place),
    affects: fault.affects?.map(place),
    dependsOn: fault.dependsOn?.map(place),
    triggers: fault.triggers?.map((each) => ({
      ...each,
      object: each.object && place(each.object),
    })),
  };
}
