import { effectiveSettings, type Effective } from './effective';
import { loadUnit, type LoadedUnit } from './load';
import { judgeLoadState, type LoadState } from './load-state';
import { predictModes, type ModeOutcome } from './modes';
import { isService } from './names';
import type { Profile } from './profiles';
import { isLimited } from './settings';
import { roundToMicroseconds } from './timespan';
import type { UnitSource } from './workspace';

/** One unit on one profile. */
export interface Budget extends LoadedUnit, Effective, LoadState {
  profile: Profile;
  /** Interval / burst: a cycle this long or longer never trips the limit. Null when it is off. */
  thresholdSec: number | null;
  /** Empty unless the unit is a service that loads. */
  modes: ModeOutcome[];
}

const ENDLESS_WINDOW_SINCE = 247;

export function computeBudget(source: UnitSource, profile: Profile): Budget {
  return budgetOfFiles(loadUnit(source.name, source.tree, profile), profile);
}

/** `knownState` is what systemd itself reported. */
export function budgetOfFiles(unit: LoadedUnit, profile: Profile, knownState?: LoadState): Budget {
  const effective = effectiveSettings(unit, profile);
  const { settings } = effective;
  // The window's end overflowed, which turned the limiter off.
  if (settings.StartLimitIntervalSec === Infinity && profile.version < ENDLESS_WINDOW_SINCE) {
    settings.StartLimitIntervalSec = 0;
  }
  const state = knownState ?? judgeLoadState(unit, effective, profile);
  return {
    ...unit,
    ...effective,
    ...state,
    profile,
    thresholdSec: isLimited(settings)
      ? roundToMicroseconds(settings.StartLimitIntervalSec / settings.StartLimitBurst)
      : null,
    modes: state.loadState === 'loaded' && isService(unit.name) ? predictModes(settings) : [],
  };
}
