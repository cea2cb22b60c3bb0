import { posix } from 'node:path';
import { groupBy } from '../model/collections';
import { formatSeconds, joinWords, plural } from '../model/text';
import type { Budget } from './budget';
import { KEYS } from './keys';
import type { Outcome, ModeVerdict } from './modes';
import type { SettingName, SettingValue } from './settings';

export const VERDICT_LABELS: Record<ModeVerdict, string> = {
  fails: 'fails',
  marginal: 'marginal',
  loops: 'loops for ever',
  'no-restart': 'no restart',
  hangs: 'hangs',
};

export function formatSpan(seconds: number): string {
  return seconds === Infinity ? 'infinity' : formatSeconds(seconds);
}

export function formatSetting(name: SettingName, value: SettingValue): string {
  if (typeof value === 'number') return name.endsWith('Sec') ? formatSpan(value) : String(value);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return Array.isArray(value) ? value.join(' ') : value;
}

/** `threshold 144 s (5 starts in 720 s)`. */
export function describeLimit({ settings, thresholdSec }: Budget): string {
  const starts = plural(settings.StartLimitBurst, 'start');
  if (thresholdSec === null) return 'no start limit';
  if (thresholdSec === Infinity) return `no threshold (${starts} in all)`;
  return `threshold ${formatSpan(thresholdSec)} (${starts} in ${formatSpan(settings.StartLimitIntervalSec)})`;
}

/** `122 s`, or `1 s to 8 s` with back-off. Empty without a restart. */
export function describeCycle({ cycleSec, finalCycleSec }: Outcome): string {
  const spans = [...new Set([cycleSec, finalCycleSec])].filter((sec) => sec !== null);
  return spans.map(formatSpan).join(' to ');
}

/** `90 s start timeout + 30 s stop timeout + 2 s restart delay = 122 s`. */
export function describeSum({ phases, cycleSec, finalCycleSec }: Outcome): string {
  const last = phases.at(-1);
  if (!last) return 'ends at once';
  if (last.sec === Infinity) {
    if (last.setting === 'RuntimeMaxSec') return 'counts as started, and no timer watches it';
    return last.setting ? `${last.setting} is infinity` : last.label;
  }
  const terms = phases.map((phase) => `${formatSpan(phase.sec)} ${phase.label}`).join(' + ');
  if (cycleSec === null || finalCycleSec === null) return terms;
  const total = phases.length > 1 ? `${terms} = ${formatSpan(cycleSec)}` : terms;
  return finalCycleSec > cycleSec ? `${total}, backing off to ${formatSpan(finalCycleSec)}` : total;
}

/** `fails after 610 s`. */
export function describeVerdict({ verdict, failedAfterSec, result }: Outcome): string {
  const after = failedAfterSec?.least ? `after ${formatSpan(failedAfterSec.least)}` : 'at once';
  if (verdict === 'fails') return `fails ${after}`;
  if (verdict === 'marginal') return 'marginal: late timers decide';
  if (verdict === 'hangs') return 'hangs for ever';
  if (verdict === 'loops') return VERDICT_LABELS.loops;
  return result === 'success' ? 'no restart: goes inactive' : `no restart: fails ${after}`;
}

/** Why a service has no modes; null when it has. */
export function describeAbsence({ name, loadState, refusal, modes }: Budget): string | null {
  if (modes.length > 0) return null;
  if (loadState === 'not-found')
    return `the unit file ${name} was not found; if it has another name here, map it in inquest.systemd.installPaths or with --install-path`;
  if (loadState === 'masked') return `${name} is empty or masked`;
  if (loadState === 'loaded') return `${name} is not a service`;
  return `${name} does not load${refusal ? `: ${refusal.reason}` : ''}`;
}

/** Where a setting's value comes from, such as `delegate.conf:2` or `default`. */
export function describeOrigin({ origins, settings }: Budget, name: SettingName): string {
  const origin = origins[name];
  if (origin) {
    const { file, path } = origin.file;
    const fileName = posix.basename(file?.replaceAll('\\', '/') ?? path);
    return file === null ? fileName : `${fileName}:${origin.directive.range.line}`;
  }
  if (name === 'TimeoutAbortSec') return 'follows TimeoutStopSec';
  return name === 'TimeoutStartSec' && settings.Type === 'oneshot'
    ? 'default for oneshot'
    : 'default';
}

/**
 * Says something of each profile, once per different answer. `on` names the profiles that share
 * it, and is empty where all do.
 */
export function perProfile(
  budgets: readonly Budget[],
  describe: (budget: Budget) => string | null,
): { text: string; on: string; budget: Budget }[] {
  return [...groupBy(budgets, describe)].flatMap(([text, group]) => {
    const on = group.length === budgets.length ? '' : profileLabels(group);
    return text === null ? [] : [{ text, on, budget: group[0]! }];
  });
}

export function profileLabels(budgets: readonly Budget[]): string {
  return joinWords([...new Set(budgets.map((budget) => budget.profile.label))]);
}

/** The settings that decide a budget, less those that the profile's systemd lacks. */
export function reportedSettings({ profile }: Budget): SettingName[] {
  const names: SettingName[] = [
    'Restart',
    'RestartSec',
    'TimeoutStartSec',
    'TimeoutStopSec',
    'TimeoutAbortSec',
    'TimeoutStartFailureMode',
    'TimeoutStopFailureMode',
    'StartLimitIntervalSec',
    'StartLimitBurst',
    'Type',
    'KillMode',
    'RestartSteps',
    'RestartMaxDelaySec',
    'RestartMode',
  ];
  return names.filter((name) => (KEYS.get(name)?.since ?? 0) <= profile.version);
}

/** Says which values a build step fills in; null when there are none. */
export function describePlaceholders({ placeholders }: Budget): string | null {
  const keys = [...new Set(placeholders.map(({ directive }) => `${directive.key}=`))];
  return keys.length > 0 ? `leaves out the templated ${joinWords(keys)}` : null;
}
