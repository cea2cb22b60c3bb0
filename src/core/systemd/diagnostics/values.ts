import { isPlaceholder } from '../keys';
import type { UnitFile } from '../load';
import type { Directive } from '../syntax';
import type { Report } from './diagnostic';
import { replace } from './edits';
import { findSwallowed } from './swallowed-line';
import { splitComment } from './trailing-comment';

/** Reports a value that systemd rejects, unless another check names the cause better. */
export function rejectedValue(
  directive: Directive,
  file: UnitFile,
  expected: string,
  meant: string | undefined,
): Omit<Report, 'file'> | undefined {
  const { key, value, range, valueRange } = directive;
  if (isPlaceholder(value) || splitComment(directive) || findSwallowed(directive, file))
    return undefined;
  return {
    range: value ? valueRange : range,
    severity: 'warning',
    message: value
      ? `systemd ignores this line: ${key}= takes ${expected}.`
      : `systemd ignores an empty ${key}=. It does not restore the default; the earlier value stays.`,
    fixes: meant
      ? [{ title: `Change to ${meant}`, edits: [replace(file, valueRange, meant)] }]
      : [],
  };
}

export function unquote(value: string): string {
  return value.replace(/^(["'])(.*)\1$/, '$2');
}
