import type { ColumnStore } from '../../store/column-store';
import type { Alignment } from '../../store/layout';
import { alignByExits } from './container-exits';
import { alignByEntries } from './shared-entries';

export { EXIT_PHRASES } from './container-exits';

/** Finds the zones of files that give none, from what other files saw too. */
export async function alignZones(store: ColumnStore): Promise<Alignment[]> {
  const byEntries = alignByEntries(store);
  const settled = new Set(byEntries.filter((one) => !one.isRelative).map((one) => one.file));
  const byExits = await alignByExits(
    store,
    (file) => store.isZoneAssumed(file) && !settled.has(file),
  );
  const found = new Map(byExits.map((one) => [one.file, one]));
  const others = byEntries.filter((one) => !found.has(one.file));
  return [
    ...byExits,
    ...others.map((one) => {
      const witness = one.isRelative ? found.get(one.witness) : undefined;
      return witness ? { ...one, minutes: one.minutes + witness.minutes, isRelative: false } : one;
    }),
  ];
}
