import { findKey } from '../keys';
import { measureIndent, type Directive } from '../syntax';
import { eachDirective, type Check } from './diagnostic';
import { replace } from './edits';

const PLAIN_VALUE = /^(?:yes|no|true|false|infinity|\d[\w.%]*)$/;
const FREE_TEXT = /^(?:Description|Documentation|Exec|X-)/;

export const trailingComment: Check = {
  code: 'trailing-comment',
  summary: 'A comment after a value becomes part of the value.',
  run: (subject) =>
    eachDirective(subject, (directive, file) => {
      const split = splitComment(directive);
      if (!split) return undefined;
      const { key, range, valueRange } = directive;
      const indent = ' '.repeat(measureIndent(file.lines[range.line - 1] ?? ''));
      const edit = replace(file, range, `${split.comment}\n${indent}${key}=${split.value}`);
      const effect =
        findKey(directive)?.type.kind === 'list'
          ? 'its words are read as values'
          : 'the whole line is ignored';
      return {
        range: valueRange,
        severity: 'warning',
        message: `systemd has no trailing comments, so ${effect}. Put the comment on a line of its own.`,
        fixes: [{ title: 'Move the comment above', edits: [edit] }],
      };
    }),
};

/** Only for values in which `#` and `;` cannot be meant. */
export function splitComment(directive: Directive): { value: string; comment: string } | undefined {
  const start = directive.value.search(/[#;]/);
  if (start <= 0 || FREE_TEXT.test(directive.key)) return undefined;
  const value = directive.value.slice(0, start).trim();
  const isPlain =
    findKey(directive) ?? (PLAIN_VALUE.test(value) && /\s/.test(directive.value.charAt(start - 1)));
  return isPlain ? { value, comment: directive.value.slice(start) } : undefined;
}
