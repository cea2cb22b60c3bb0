import type { Effective, Origin } from './effective';
import type { LoadedUnit } from './load';
import { isService } from './names';
import type { Profile } from './profiles';

export interface LoadState {
  loadState: 'loaded' | 'not-found' | 'masked' | 'bad-setting';
  /** Why systemd refuses the unit, and the line at fault if there is one. */
  refusal?: { reason: string; origin: Origin | undefined };
}

const ONESHOT_RESTARTS_SINCE = 244;

export function judgeLoadState(
  unit: LoadedUnit,
  effective: Effective,
  profile: Profile,
): LoadState {
  if (!unit.fragment) return { loadState: 'not-found' };
  if (unit.fragment.text === '') return { loadState: 'masked' };
  const refusal = isService(unit.name) ? findRefusal(effective, profile) : undefined;
  return refusal ? { loadState: 'bad-setting', refusal } : { loadState: 'loaded' };
}

function findRefusal({ settings, origins }: Effective, profile: Profile): LoadState['refusal'] {
  const { Type, Restart, ExecStart } = settings;
  if (ExecStart.length === 0) {
    const stopsOnly = settings.ExecStop.length > 0 && settings.RemainAfterExit;
    if (Type !== 'oneshot' || !(stopsOnly || settings.SuccessAction !== 'none')) {
      return { reason: 'it has no ExecStart=', origin: origins.Type };
    }
  }
  if (Type !== 'oneshot' && ExecStart.length > 1) {
    return {
      reason:
        'only Type=oneshot may have a second ExecStart=; an empty ExecStart= clears the first',
      origin: origins.ExecStart,
    };
  }
  const restartsOnSuccess = Restart === 'always' || Restart === 'on-success';
  const tooOld = profile.version < ONESHOT_RESTARTS_SINCE && Restart !== 'no';
  if (Type === 'oneshot' && (restartsOnSuccess || tooOld)) {
    return { reason: `Type=oneshot does not allow Restart=${Restart}`, origin: origins.Restart };
  }
  if (Type === 'dbus' && !settings.BusName) {
    return { reason: 'Type=dbus needs a BusName=', origin: origins.Type };
  }
  return undefined;
}
