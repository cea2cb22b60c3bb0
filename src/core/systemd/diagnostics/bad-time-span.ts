import { findKey, KEYS } from '../keys';
import type { Directive } from '../syntax';
import { parseTimeSpan } from '../timespan';
import { eachDirective, type Check } from './diagnostic';
import { rejectedValue, unquote } from './values';

const TIMED_SECTIONS = ['Unit', 'Service', 'Timer', 'Socket'];

export const badTimeSpan: Check = {
  code: 'bad-time-span',
  summary: 'systemd cannot read a time span, and ignores the line.',
  run: (subject) =>
    eachDirective(subject, (directive, file) =>
      isBadTimeSpan(directive)
        ? rejectedValue(
            directive,
            file,
            'a time span such as 90, 500ms, 1min 30s or infinity',
            repair(directive.value),
          )
        : undefined,
    ),
};

function isBadTimeSpan(directive: Directive): boolean {
  const { key, value, section } = directive;
  const type = findKey(directive)?.type;
  if (type) return type.kind === 'time' && type.parse(value) === undefined;
  // Of the keys that do not bear on restarts, some take an empty value or a specifier.
  const isTimed =
    !KEYS.has(key) && /^[A-Za-z]+[a-z]Sec$/.test(key) && TIMED_SECTIONS.includes(section ?? '');
  return isTimed && value !== '' && !value.includes('%') && parseTimeSpan(value) === undefined;
}

function repair(value: string): string | undefined {
  const repaired = unquote(value)
    // M is months, which nobody who miscapitalises a unit means.
    .toLowerCase()
    .replace(/(sec|min|hr)s/g, '$1')
    .replace(/\.(?!\d)/g, '')
    .replace(/^(?:inf|infinite|never|unlimited)$/, 'infinity');
  return parseTimeSpan(repaired) === undefined ? undefined : repaired;
}
