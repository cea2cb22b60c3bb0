import { KEYS } from '../keys';
import type { UnitFile } from '../load';
import { measureIndent, lineRange, type Directive } from '../syntax';
import { eachDirective, type Check } from './diagnostic';
import { replace } from './edits';

const COMMON_KEY =
  /^(?:After|Before|Wants|Requires|WantedBy|RequiredBy|User|Group|Slice|Delegate|Environment(?:File)?|WorkingDirectory|ExecReload|NotifyAccess|Limit[A-Z]+|Standard(?:Output|Error)|OOMScoreAdjust|TasksMax)$/;

export const swallowedLine: Check = {
  code: 'swallowed-line',
  summary: 'A backslash joins a directive or a section header to the line before it.',
  run: (subject) =>
    eachDirective(subject, (directive, file) => {
      const found = findSwallowed(directive, file);
      if (!found) return undefined;
      const { line, previous } = found;
      const before = file.lines[previous - 1] ?? '';
      const column = before.slice(0, -1).trimEnd().length + 1;
      const backslash = { line: previous, column, endLine: previous, endColumn: before.length + 1 };
      return {
        range: lineRange(file.lines, line),
        severity: 'warning',
        message: `This line has no effect of its own: the backslash on line ${previous} makes it part of ${directive.key}=.`,
        related: file.file ? [{ file: file.file, range: backslash, message: 'the backslash' }] : [],
        fixes: [{ title: 'Remove the backslash', edits: [replace(file, backslash, '')] }],
      };
    }),
};

export function findSwallowed(
  { range, joinedLines }: Directive,
  { lines }: UnitFile,
): { line: number; previous: number } | undefined {
  let previous = range.line;
  for (const line of joinedLines) {
    const text = lines[line - 1] ?? '';
    const key = /^(\w+)=/.exec(text.trim())?.[1] ?? '';
    const isStatement =
      KEYS.has(key) || COMMON_KEY.test(key) || /^\[[A-Z][a-z]+\]$/.test(text.trim());
    // An indented line, or a property for systemd-run, is meant as an argument.
    const isArgument =
      measureIndent(text) >= range.column ||
      /\s(?:-p|--property) *\\$/.test(lines[previous - 1] ?? '');
    if (isStatement && !isArgument) return { line, previous };
    previous = line;
  }
  return undefined;
}
