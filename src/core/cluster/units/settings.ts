import { joinDumps, budgetOfDump, profileOfLane, UPSTREAM, type Budget } from '../../systemd';
import { UNIT_DUMP } from '../../formats/units';
import type { Position } from '../../model/records';
import { agree } from '../../model/subjects';
import type { Store } from '../../store/store';
import { clusterOfFile } from '../identity/clusters';

export interface UnitSettings {
  budget: Budget;
  at: Position;
  /** The distribution is not known, so upstream's defaults stand in. */
  isAssumed: boolean;
}

const BEST_FIRST = ['show', 'cat', 'file'];

/** The unit's settings, from the dump that lies nearest to its journal. Another lane's or cluster's will not do. */
export function budgetInRun(store: Store, unit: string, journal: string): UnitSettings | null {
  const home = clusterOfFile(store, journal);
  const dumps = store
    .documents(UNIT_DUMP)
    .filter(({ file }) => agree(clusterOfFile(store, file), home));
  const profile = profileOfLane(journal);
  const rank = (kind: string): number => BEST_FIRST.indexOf(kind);
  const [best] = dumps
    .filter(({ data }) => data.unit === unit && rank(data.kind) >= 0)
    .filter(({ file }) => [null, profile].includes(profileOfLane(file)))
    .sort(
      (a, b) =>
        sharedFolders(b.file, journal) - sharedFolders(a.file, journal) ||
        rank(a.data.kind) - rank(b.data.kind),
    );
  if (!best) return null;
  const { file, line, data } = best;
  const dump = joinDumps(
    data,
    dumps.map((each) => each.data),
  );
  const budget = budgetOfDump(dump, file, profile ?? UPSTREAM);
  return { budget, at: { file, line }, isAssumed: !profile && data.kind !== 'show' };
}

/** `Description=` by unit, for the units whose text the run holds. */
export function knownDescriptions(store: Store): Map<string, string> {
  return new Map(
    store.documents(UNIT_DUMP).flatMap(({ data: { unit, parts } }) => {
      const texts = parts.flatMap(({ text }) => /^Description=(.*)/m.exec(text)?.[1] ?? []);
      return unit && texts.length > 0 ? [[unit, texts.at(-1)!.trim()] as const] : [];
    }),
  );
}

function sharedFolders(a: string, b: string): number {
  const [own, other] = [a.split(/[/!]/).slice(0, -1), b.split(/[/!]/)];
  const differing = own.findIndex((folder, index) => folder !== other[index]);
  return differing < 0 ? own.length : differing;
}
