import type { Cluster, ClusterObject } from '../cluster';
import { workloadName } from '../cluster/identity/generated-names';
import { NODE_UNITS } from '../cluster/units';
import { uniqueBy } from '../model/collections';
import type { Fault } from '../model/faults';
import type { Instant } from '../model/records';
import { subjectKey, type Subject } from '../model/subjects';
import type { Attribution, Footprints } from '../tests/footprint';

export interface RuleFault {
  rule: string;
  fault: Fault;
}

/** A fault, with what ties it to the rest of the run. */
export interface Suspect extends RuleFault {
  id: string;
  /** What a client could name when it meets the fault: its subjects, what it affects, and their owners. */
  faces: Face[];
  /** The tests that made its subjects. */
  makers: Maker[];
  /** When the oldest of its subjects was made. */
  born: Instant | null;
  /** The faults that brought it about. */
  causes: Suspect[];
}

export interface Maker extends Attribution {
  made: Subject | undefined;
}

export interface Face {
  subject: Subject;
  /** The broken thing, where `subject` only owns it. */
  through: Subject | null;
}

export async function describeSuspects(
  found: readonly RuleFault[],
  cluster: Cluster,
  footprints: Footprints,
): Promise<Suspect[]> {
  const counts = new Map<string, number>();
  const suspects: Suspect[] = [];
  for (const { rule, fault } of found) {
    counts.set(rule, (counts.get(rule) ?? 0) + 1);
    const faces: Face[] = [];
    const makers: Maker[] = [];
    let born = Infinity;
    for (const subject of [...fault.subjects, ...(fault.affects ?? [])]) {
      faces.push({ subject, through: null });
      faces.push(...(await unseenNode(subject, cluster)));
      const object = await findSubject(cluster, subject, fault);
      if (!object) continue;
      // A static pod's owner is its node, which is no worse for the pod's fault.
      const owners = (await object.owners()).filter(({ kind }) => kind !== 'Node');
      faces.push(...owners.map((owner) => ({ subject: owner, through: subject })));
      // Events name a pod but not its owner, whose name it bears.
      const stem =
        object.kind === 'Pod' && owners.length === 0 ? workloadName(object) : object.name;
      if (stem !== object.name)
        faces.push({ subject: { ...subject, name: stem, uid: undefined }, through: null });
      const maker = await footprints.maker(object);
      if (maker) makers.push({ ...maker, made: subject });
      if (fault.subjects.includes(subject)) {
        born = Math.min(born, (await object.life()).created ?? Infinity);
      }
    }
    const folderOwner = fault.evidence[0] && footprints.folderOwner(fault.evidence[0].file);
    if (folderOwner) makers.push({ test: folderOwner, by: 'folder', made: fault.subjects[0] });
    suspects.push({
      id: `${rule}-${counts.get(rule)}`,
      rule,
      fault,
      faces: uniqueBy(faces, ({ subject }) => subjectKey(subject)),
      makers: uniqueBy(makers, ({ test }) => test),
      born: born === Infinity ? null : born,
      causes: [],
    });
  }
  return suspects;
}

/** Where the run holds a node's journal but not its status, its kubelet and runtime stand for it. */
async function unseenNode(unit: Subject, cluster: Cluster): Promise<Face[]> {
  if (unit.kind !== 'Unit' || !unit.node || !NODE_UNITS.includes(unit.name)) return [];
  const subject = { kind: 'Node', namespace: null, name: unit.node, cluster: unit.cluster };
  return (await (await cluster.find(subject))?.snapshot()) ? [] : [{ subject, through: unit }];
}

export async function findSubject(
  cluster: Cluster,
  subject: Subject,
  { range }: Fault,
): Promise<ClusterObject | null> {
  return 'snapshots' in subject ? (subject as ClusterObject) : cluster.find(subject, range?.from);
}

export function isVague({ fault }: Suspect): boolean {
  return fault.explains === 'vaguely';
}

/** A fault and all that led to it, the nearest first. */
export function chainFrom(suspect: Suspect): Suspect[] {
  const chain = new Set([suspect]);
  for (const each of chain) for (const cause of each.causes) chain.add(cause);
  return [...chain];
}
