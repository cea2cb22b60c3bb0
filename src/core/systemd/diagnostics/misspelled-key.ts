import { distance } from 'fastest-levenshtein';
import { KEYS } from '../keys';
import { eachDirective, type Check } from './diagnostic';
import { replace } from './edits';

// No other key of systemd's is within one letter of these.
const GUARDED_KEYS = [...KEYS.keys()].filter((key) =>
  /^(?:Restart|StartLimit|Timeout|Watchdog|OnFailure)/.test(key),
);

export const misspelledKey: Check = {
  code: 'misspelled-key',
  summary: 'A restart or timeout key is misspelled, so systemd ignores it.',
  run: (subject) =>
    eachDirective(subject, ({ key, section, range }, file) => {
      if (KEYS.has(key) || (section !== 'Unit' && section !== 'Service')) return undefined;
      const meant = GUARDED_KEYS.find(
        (known) => distance(known.toLowerCase(), key.toLowerCase()) <= 1,
      );
      if (!meant) return undefined;
      const keyRange = { ...range, endLine: range.line, endColumn: range.column + key.length };
      return {
        range: keyRange,
        severity: 'warning',
        message: `systemd ignores the unknown key ${key}=. Did you mean ${meant}=?`,
        fixes: [{ title: `Change to ${meant}`, edits: [replace(file, keyRange, meant)] }],
      };
    }),
};
