import type { Cluster } from '../cluster';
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
  /** Its cluster: '' if the run has one, or it is not known. */
  home: string;
}

/** A fault, with what ties it to the rest of the run. */
export interface TracedFault extends RuleFault {
  id: string;
  /** What a client could name when it meets the fault: its subjects, what it affects, and their owners. */
  aliases: Alias[];
  /** The tests that made its subjects. */
  makers: Maker[];
  /** When the oldest of its subjects was made. */
  born: Instant | null;
  /** The faults that brought it about. */
  causes: TracedFault[];
}

export interface Maker extends Attribution {
  made: Subject | undefined;
}

export interface Alias {
  subject: Subject;
  /** The broken thing, where `subject` only owns it. */
  through: Subject | null;
}

export async function traceFaults(
  found: readonly RuleFault[],
  cluster: Cluster,
  footprints: Footprints,
): Promise<TracedFault[]> {
  const counts = new Map<string, number>();
  const tracedFaults: TracedFault[] = [];
  for (const { rule, fault, home } of found) {
    counts.set(rule, (counts.get(rule) ?? 0) + 1);
    const aliases: Alias[] = [];
    const makers: Maker[] = [];
    let born = Infinity;
    for (const subject of [...fault.subjects, ...(fault.affects ?? [])]) {
      aliases.push({ subject, through: null }, ...(await unseenNode(subject, cluster)));
      const object = await cluster.find(subject, fault.range?.from);
      if (!object) continue;
      // A static pod's owner is its node, which is no worse for the pod's fault.
      const owners = (await object.owners()).filter(({ kind }) => kind !== 'Node');
      aliases.push(...owners.map((owner) => ({ subject: owner, through: subject })));
      // Events name a pod but not its owner, whose name it bears.
      const stem = object.kind === 'Pod' && owners.length === 0 && workloadName(object);
      if (stem && stem !== object.name)
        aliases.push({ subject: { ...subject, name: stem, uid: undefined }, through: null });
      const maker = await footprints.maker(object);
      if (maker) makers.push({ ...maker, made: subject });
      if (fault.subjects.includes(subject)) {
        born = Math.min(born, (await object.life()).created ?? Infinity);
      }
    }
    const folderOwner = fault.evidence[0] && footprints.folderOwner(fault.evidence[0].file);
    if (folderOwner) makers.push({ test: folderOwner, by: 'folder', made: fault.subjects[0] });
    tracedFaults.push({
      id: `${rule}-${counts.get(rule)}`,
      rule,
      fault,
      home,
      aliases: uniqueBy(aliases, ({ subject }) => subjectKey(subject)),
      makers: uniqueBy(makers, ({ test }) => test),
      born: born === Infinity ? null : born,
      causes: [],
    });
  }
  return tracedFaults;
}

/** Where the run holds a node's journal but not its status, its kubelet and runtime stand for it. */
async function unseenNode(unit: Subject, cluster: Cluster): Promise<Alias[]> {
  if (unit.kind !== 'Unit' || !unit.node || !NODE_UNITS.includes(unit.name)) return [];
  const subject = { kind: 'Node', namespace: null, name: unit.node, cluster: unit.cluster };
  return (await (await cluster.find(subject))?.snapshot()) ? [] : [{ subject, through: unit }];
}

export function isVague({ fault }: TracedFault): boolean {
  return fault.explains === 'vaguely';
}

/** A fault and all that led to it, the nearest first. */
export function chainFrom(traced: TracedFault): TracedFault[] {
  const chain = new Set([traced]);
  for (const each of chain) for (const cause of each.causes) chain.add(cause);
  return [...chain];
}
