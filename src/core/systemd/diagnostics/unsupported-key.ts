import { joinWords } from '../../model/text';
import { findKey } from '../keys';
import { eachDirective, type Check } from './diagnostic';

export const unsupportedKey: Check = {
  code: 'unsupported-key',
  summary: "A key is newer than a profile's systemd, which ignores it.",
  run: (subject) =>
    eachDirective(subject, (directive) => {
      const since = findKey(directive)?.since ?? 0;
      const profiles = subject.budgets.map((budget) => budget.profile);
      const older = profiles.filter(({ version }) => version < since);
      const everywhere = older.length === profiles.length;
      // Older versions already behave as RestartMode=direct asks.
      const harmless = directive.key === 'RestartMode' && directive.value === 'direct';
      if (older.length === 0 || (harmless && !everywhere)) return undefined;
      const where = joinWords(older.map(({ label, version }) => `${label} (${version})`));
      return {
        range: directive.range,
        severity: everywhere && !harmless ? 'warning' : 'info',
        message: `${directive.key}= needs systemd ${since}, so it is ignored on ${where}.`,
      };
    }),
};
