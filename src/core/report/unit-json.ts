import {
  describeSum,
  reportedSettings,
  type Analysis,
  type Budget,
  type UnitFile,
} from '../systemd';

type ShowPath = (file: string) => string;

/** With `installed`, unit files go by their installed paths, as `systemctl show` gives them. */
export function unitJson(
  { budgets, diagnostics }: Analysis,
  show: ShowPath,
  installed: boolean,
): Record<string, unknown> & { diagnostics: object[] } {
  const [budget] = budgets;
  const shownPath = ({ file, path }: UnitFile): string =>
    installed || file === null ? path : show(file);
  return {
    unit: budget?.name ?? null,
    loadState: budget?.loadState ?? null,
    fragmentPath: budget?.fragment ? shownPath(budget.fragment) : null,
    dropInPaths: budget?.dropIns.map(shownPath) ?? [],
    effective: budget ? bySetting(budget, (name) => spellInfinity(budget.settings[name])) : null,
    thresholdSec: spellInfinity(budget?.thresholdSec ?? null),
    modes: (budget?.modes ?? []).map((mode) => ({
      mode: mode.mode,
      cycleSec: mode.cycleSec,
      verdict: mode.verdict,
      sum: describeSum(mode),
      finalCycleSec: mode.finalCycleSec,
      failedAfterSec: mode.failedAfterSec?.least ?? null,
      failedBySec: mode.failedAfterSec?.most ?? null,
    })),
    diagnostics: diagnostics.map(({ code, severity, file, range, message, related, fixes }) => ({
      code,
      severity,
      file: show(file),
      line: range.line,
      message,
      related: related.map((each) => ({
        file: show(each.file),
        line: each.range.line,
        message: each.message,
      })),
      fixes: fixes.map(({ title }) => title),
    })),
    profile: budget?.profile.name ?? null,
    systemd: budget?.profile.version ?? null,
    origins: budget
      ? bySetting(budget, (name) => {
          const origin = budget.origins[name];
          return origin
            ? { file: shownPath(origin.file), line: origin.directive.range.line }
            : null;
        })
      : null,
  };
}

function bySetting(
  budget: Budget,
  shownValue: (name: keyof Budget['settings']) => unknown,
): object {
  return Object.fromEntries(reportedSettings(budget).map((name) => [name, shownValue(name)]));
}

function spellInfinity(value: unknown): unknown {
  return value === Infinity ? 'infinity' : value;
}
