import { isPlaceholder, findKey } from './keys';
import { listFiles, type LoadedUnit, type UnitFile } from './load';
import type { Profile } from './profiles';
import { builtInSettings, type SettingName, type Settings, type SettingValue } from './settings';
import type { Directive } from './syntax';

/** A directive, and the file that it is in. */
export interface Origin {
  file: UnitFile;
  directive: Directive;
}

export interface Assignment extends Origin {
  name: SettingName;
  value: SettingValue | null;
}

export interface Effective {
  settings: Settings;
  /** The line in force for each setting. One with none is built in, or follows another. */
  origins: Partial<Record<SettingName, Assignment>>;
  /** All that the unit's own files set, in order. */
  assignments: Assignment[];
  /** Lines whose value a build step fills in, and which therefore could not be applied. */
  placeholders: Origin[];
}

const CREDENTIAL_KEY = /^(?:Load|Set|Import)Credential/;
const EXEC_FOR_CREDENTIALS_SINCE = 257;

export function effectiveSettings(unit: LoadedUnit, profile: Profile): Effective {
  const defaults = builtInSettings(profile.timeoutSec);
  const manager = readAssignments(unit.managerFiles, profile, ['Manager']);
  const own = readAssignments(listFiles(unit), profile, ['Unit', 'Service']);

  const values: Record<SettingName, SettingValue> = { ...defaults };
  const origins: Effective['origins'] = {};
  for (const assignment of [...manager.assignments, ...own.assignments]) {
    const { name, value } = assignment;
    const earlier = values[name];
    if (Array.isArray(earlier) && Array.isArray(value)) values[name] = [...earlier, ...value];
    else values[name] = value ?? defaults[name];
    origins[name] = value === null ? undefined : assignment;
  }

  const settings = values as Settings;
  if (!origins.Type) settings.Type = impliedType(settings, unit, profile);
  if (settings.Type === 'oneshot' && origins.TimeoutStartSec?.directive.section !== 'Service') {
    settings.TimeoutStartSec = Infinity;
    origins.TimeoutStartSec = undefined;
  }
  if (!origins.TimeoutAbortSec) settings.TimeoutAbortSec = settings.TimeoutStopSec;
  if (settings.RestartMaxDelaySec < settings.RestartSec) {
    settings.RestartSec = settings.RestartMaxDelaySec;
    origins.RestartSec = origins.RestartMaxDelaySec;
  }
  return { settings, origins, ...own };
}

/** The line of the unit's own files that sets `name`, as against a default of the manager's. */
export function ownOrigin({ origins }: Effective, name: SettingName): Assignment | undefined {
  return origins[name]?.directive.section === 'Manager' ? undefined : origins[name];
}

function readAssignments(
  files: UnitFile[],
  profile: Profile,
  sections: string[],
): Pick<Effective, 'assignments' | 'placeholders'> {
  const assignments: Assignment[] = [];
  const placeholders: Origin[] = [];
  for (const file of files) {
    for (const directive of file.directives) {
      const key = findKey(directive);
      if (!key || key.since > profile.version || !sections.includes(directive.section ?? ''))
        continue;
      const value = key.type.parse(directive.value);
      if (value !== undefined) {
        for (const name of key.sets) assignments.push({ file, directive, name, value });
      } else if (isPlaceholder(directive.value)) {
        placeholders.push({ file, directive });
      }
    }
  }
  return { assignments, placeholders };
}

function impliedType(settings: Settings, unit: LoadedUnit, profile: Profile): string {
  if (settings.BusName) return 'dbus';
  if (settings.ExecStart.length === 0) return 'oneshot';
  const hasCredentials = listFiles(unit).some((file) =>
    file.directives.some(({ key, value }) => value && CREDENTIAL_KEY.test(key)),
  );
  return hasCredentials && profile.version >= EXEC_FOR_CREDENTIALS_SINCE ? 'exec' : 'simple';
}
