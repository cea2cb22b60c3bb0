import { closest, distance } from 'fastest-levenshtein';
import { findKey } from '../keys';
import { eachDirective, type Check } from './diagnostic';
import { rejectedValue, unquote } from './values';

export const badValue: Check = {
  code: 'bad-value',
  summary: 'systemd cannot read a value, and ignores the line.',
  run: (subject) =>
    eachDirective(subject, (directive, file) => {
      const type = findKey(directive)?.type;
      if (!type || type.kind === 'time' || type.parse(directive.value) !== undefined)
        return undefined;
      const plain = unquote(directive.value).toLowerCase();
      if (!type.choices) {
        const expected =
          type.kind === 'number' ? 'a whole number, 0 or more' : 'a signal such as SIGTERM';
        return rejectedValue(
          directive,
          file,
          expected,
          type.parse(plain) === undefined ? undefined : plain,
        );
      }
      const nearest = closest(plain, type.choices);
      const meant = distance(plain, nearest) <= plain.length / 4 ? nearest : undefined;
      return rejectedValue(directive, file, `one of ${type.choices.join(', ')}`, meant);
    }),
};
