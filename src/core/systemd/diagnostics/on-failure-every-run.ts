import { profileLabels } from '../describe';
import { firesOnEveryFailure, isLimited, RESTART_REWORK_VERSION } from '../settings';
import { at, relatedTo, type Check } from './diagnostic';
import { insertBelow } from './edits';

export const onFailureEveryRun: Check = {
  code: 'on-failure-every-run',
  summary: `From systemd ${RESTART_REWORK_VERSION}, OnFailure= fires after every failed run.`,
  run({ budgets }) {
    // With RestartMode= spelled out, or with no limit to reach, that is what the author wants.
    const affected = budgets.filter(
      ({ settings, origins, profile, modes }) =>
        settings.OnFailure.length > 0 &&
        !origins.RestartMode &&
        isLimited(settings) &&
        firesOnEveryFailure(settings, profile.version) &&
        modes.some((mode) => mode.cycleSec !== null && mode.result !== 'success'),
    );
    const { OnFailure: onFailure, Restart: restart } = affected[0]?.origins ?? {};
    if (!onFailure || !restart) return [];
    const edit = insertBelow(restart.file, restart.directive.range.endLine, 'RestartMode=direct');
    return [
      {
        ...at(onFailure),
        severity: 'warning',
        message:
          `From systemd ${RESTART_REWORK_VERSION} (${profileLabels(affected)}), OnFailure= fires after every failed run, ` +
          'not only when systemd gives up. RestartMode=direct keeps it for the final failure.',
        related: relatedTo(restart, 'restarts the unit after a failed run'),
        fixes: restart.file.file ? [{ title: 'Add RestartMode=direct', edits: [edit] }] : [],
      },
    ];
  },
};
