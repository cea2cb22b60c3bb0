import type { TextRange } from '../../model/places';
import type { UnitFile } from '../load';
import { isComment, lineRange, type Directive } from '../syntax';
import type { Edit } from './diagnostic';

export function replace(file: UnitFile, range: TextRange, text: string): Edit {
  const newText = file.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  return { kind: 'replace', file: file.file ?? file.path, range, newText };
}

export function insertAbove(file: UnitFile, line: number, text: string): Edit {
  return replace(file, { line, column: 1, endLine: line, endColumn: 1 }, `${text}\n`);
}

export function insertBelow(file: UnitFile, line: number, text: string): Edit {
  const column = (file.lines[line - 1]?.length ?? 0) + 1;
  return replace(file, { line, column, endLine: line, endColumn: column }, `\n${text}`);
}

export function remove(file: UnitFile, { range }: Directive): Edit {
  const isLast = range.endLine === file.lines.length;
  const end = isLast ? range : { endLine: range.endLine + 1, endColumn: 1 };
  return replace(
    file,
    { line: range.line, column: 1, endLine: end.endLine, endColumn: end.endColumn },
    '',
  );
}

/** Adds a line at the end of a section, and the section too if the file has none. */
export function addToSection(file: UnitFile, section: string, text: string): Edit {
  const last =
    file.directives.findLast((directive) => directive.section === section) ??
    file.sections.findLast(({ name }) => name === section);
  if (last) return insertBelow(file, last.range.endLine, text);
  if (section === 'Unit') {
    const firstStatement = file.lines.findIndex((line) => line.trim() && !isComment(line)) + 1;
    return insertAbove(file, Math.max(1, firstStatement), `[Unit]\n${text}\n`);
  }
  const end = lineRange(file.lines, file.lines.length);
  return insertBelow(file, end.line, `${end.endColumn > 1 ? '\n' : ''}[${section}]\n${text}\n`);
}
