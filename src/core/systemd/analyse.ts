import { uniqueBy } from '../model/collections';
import { computeBudget, type Budget } from './budget';
import { diagnose } from './diagnostics';
import type { UnitDiagnostic } from './diagnostics/diagnostic';
import { KEYS } from './keys';
import { listFiles, parseTreeFile, type UnitFile } from './load';
import type { Profile } from './profiles';
import { isComment } from './syntax';
import { listedTree } from './tree';
import { unitOfFile, type UnitSource, type UnitWorkspace } from './workspace';

export interface AnalysisOptions {
  profiles: readonly Profile[];
  ignoredCodes?: readonly string[];
}

export interface Analysis {
  /** One per profile; empty for a file that serves no one unit, such as system.conf. */
  budgets: Budget[];
  /** Every file that was read and can be opened. */
  files: UnitFile[];
  /** For all of `files`. */
  diagnostics: UnitDiagnostic[];
}

const OWN_SECTION =
  /^(?:Unit|Service|Install|Manager|Socket|Timer|Slice|Mount|Automount|Swap|Path)$/;

export function analyseUnit(source: UnitSource, options: AnalysisOptions): Analysis {
  return analyseBudgets(
    options.profiles.map((profile) => computeBudget(source, profile)),
    options,
  );
}

/** Analyses the unit that a unit file or drop-in belongs to. `file` is absolute. */
export function analyseFile(
  file: string,
  workspace: UnitWorkspace,
  options: AnalysisOptions,
): Analysis {
  const text = workspace.files.read(file) ?? '';
  const parsed = parseTreeFile({ path: file, file, text });
  if (isForeign(parsed)) return { budgets: [], files: [], diagnostics: [] };
  const source = unitOfFile(file, workspace);
  if (source) return analyseUnit(source, options);

  if (!file.endsWith('.conf') && parsed.sections.some(({ name }) => name === 'Service')) {
    const tree = listedTree(['/etc/systemd/system/unnamed.service'], () => ({ file, text }));
    return analyseUnit({ name: 'unnamed.service', tree }, options);
  }
  const subject = { budgets: [], files: [parsed] };
  return { ...subject, diagnostics: diagnose(subject, options.ignoredCodes ?? []) };
}

export function analyseBudgets(
  budgets: Budget[],
  options: Pick<AnalysisOptions, 'ignoredCodes'>,
): Analysis {
  const read = budgets.flatMap((budget) => [...listFiles(budget), ...budget.managerFiles]);
  const files = uniqueBy(
    read.filter(({ file }) => file !== null),
    ({ path }) => path,
  );
  return { budgets, files, diagnostics: diagnose({ budgets, files }, options.ignoredCodes ?? []) };
}

/** D-Bus, Avahi and others also end file names in `.service`. */
function isForeign({ lines, sections, directives }: UnitFile): boolean {
  const isBlank = lines.every((line) => !line.trim() || isComment(line));
  return (
    !isBlank &&
    !sections.some(({ name }) => OWN_SECTION.test(name)) &&
    !directives.some(({ key }) => KEYS.has(key))
  );
}
