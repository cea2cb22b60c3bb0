import { groupBy } from '../../model/collections';

const ZONE_STEP_MINUTES = 15;
const WIDEST_ZONE_MINUTES = 14 * 60;
const MINUTE = 60_000;

/** The zone that would make two stamps one moment, give or take `slackMs`. */
export function zoneBetween(local: number, utc: number, slackMs: number): number | null {
  const minutes = Math.round((local - utc) / MINUTE / ZONE_STEP_MINUTES) * ZONE_STEP_MINUTES + 0;
  const fits = Math.abs(local - utc - minutes * MINUTE) <= slackMs;
  return fits && Math.abs(minutes) <= WIDEST_ZONE_MINUTES ? minutes : null;
}

/** The votes for each zone, most first. */
export function tally<Vote extends { minutes: number }>(votes: readonly Vote[]): Vote[][] {
  return [...groupBy(votes, (vote) => vote.minutes).values()].sort((a, b) => b.length - a.length);
}
