import { groupBy } from '../../model/collections';
import { shortUnitName, type EventKind, type UnitEvent } from './events';

/** The job lines that follow at once when systemd has named a unit in one of these ways. */
const FOLLOWERS: Partial<Record<EventKind, EventKind[]>> = {
  scheduled: ['stopped', 'starting', 'started'],
  refused: ['not-started'],
  failed: ['not-started', 'stopped'],
  succeeded: ['stopped', 'finished'],
};
const NEARBY_LINES = 6;
const AT_ONCE_MS = 1000;

/**
 * Older builds log `Started Sample service.` and name no unit. Gives such lines of one journal
 * their unit, from `known` descriptions, else from the lines that they follow, else by name.
 */
export function nameDescribedUnits(
  events: readonly UnitEvent[],
  units: readonly string[],
  known: ReadonlyMap<string, string>,
): void {
  const unnamed = groupBy(
    events.filter(({ unit }) => unit === null),
    ({ detail }) => detail,
  );
  const votes = countVotes(events);
  const alreadyNamed = new Set(
    events.filter(({ kind }) => kind === 'starting' || kind === 'started').map(({ unit }) => unit),
  );
  const claims = units
    .filter((unit) => !alreadyNamed.has(unit))
    .flatMap((unit) => {
      const namesakes = [...unnamed.keys()].filter((text) => resembles(text, unit));
      return [...unnamed.keys()].map((text) => {
        const voted = votes.get(unit)?.get(text) ?? 0;
        const byName = namesakes.includes(text) ? 0.5 / namesakes.length + voted : 0;
        return { unit, text, score: known.get(unit) === text ? Infinity : voted + byName };
      });
    })
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score);
  for (const { unit, text } of claims) {
    if (alreadyNamed.has(unit) || !unnamed.has(text)) continue;
    for (const event of unnamed.get(text)!) event.unit = unit;
    alreadyNamed.add(unit);
    unnamed.delete(text);
  }
}

/** Units that restart in step share neighbours, so a nearer line counts for more. */
function countVotes(events: readonly UnitEvent[]): Map<string, Map<string, number>> {
  const votes = new Map<string, Map<string, number>>();
  events.forEach(({ kind, unit, clock }, index) => {
    const expected = FOLLOWERS[kind];
    if (!unit || !expected) return;
    const own = votes.get(unit) ?? new Map<string, number>();
    votes.set(unit, own);
    events.slice(index + 1, index + 1 + NEARBY_LINES).forEach((next, distance) => {
      if (next.unit || !expected.includes(next.kind) || next.clock - clock > AT_ONCE_MS) return;
      own.set(next.detail, (own.get(next.detail) ?? 0) + 1 / (distance + 1));
    });
  });
  return votes;
}

function resembles(description: string, unit: string): boolean {
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[^a-z\d]+/g, ' ')} `;
  return words(description).includes(words(shortUnitName(unit)));
}
