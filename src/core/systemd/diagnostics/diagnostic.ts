import type { Severity } from '../../model/findings';
import type { TextRange } from '../../model/places';
import type { Budget } from '../budget';
import type { Origin } from '../effective';
import type { UnitFile } from '../load';
import type { Directive } from '../syntax';

/** Files are absolute paths. */
export type Edit =
  | { kind: 'replace'; file: string; range: TextRange; newText: string }
  | { kind: 'rename'; file: string; newFile: string }
  | { kind: 'create'; file: string; text: string };

export interface Fix {
  title: string;
  edits: Edit[];
}

export interface Place {
  file: string;
  range: TextRange;
}

export interface UnitDiagnostic extends Place {
  code: string;
  severity: Severity;
  message: string;
  related: (Place & { message: string })[];
  fixes: Fix[];
}

/** What a check reports. One in a file that cannot be opened is dropped. */
export interface Report {
  file: UnitFile;
  range: TextRange;
  severity: Severity;
  message: string;
  related?: UnitDiagnostic['related'];
  fixes?: Fix[];
}

export interface Subject {
  /** Each file once, whether or not a unit was found for it. */
  files: UnitFile[];
  /** One per profile; empty for a file that serves no one unit. */
  budgets: Budget[];
}

export interface Check {
  code: string;
  /** One line, for lists of rules. */
  summary: string;
  run(subject: Subject): Report[];
}

/** Runs a check that needs one directive at a time. */
export function eachDirective(
  { files }: Subject,
  check: (directive: Directive, file: UnitFile) => Omit<Report, 'file'> | undefined,
): Report[] {
  return files.flatMap((file) =>
    file.directives.flatMap((directive) => {
      const report = check(directive, file);
      return report ? [{ ...report, file }] : [];
    }),
  );
}

export function at({ file, directive }: Origin): Pick<Report, 'file' | 'range'> {
  return { file, range: directive.range };
}

export function relatedTo(origin: Origin | undefined, message: string): UnitDiagnostic['related'] {
  return origin?.file.file
    ? [{ file: origin.file.file, range: origin.directive.range, message }]
    : [];
}
