import { isSilenced } from '../silence';
import { badTimeSpan } from './bad-time-span';
import { badValue } from './bad-value';
import { budgetMarginal } from './budget-marginal';
import { budgetNeverTrips } from './budget-never-trips';
import type { Check, Subject, UnitDiagnostic } from './diagnostic';
import { dropInSortsTooEarly } from './drop-in-sorts-too-early';
import { misplacedKey } from './misplaced-key';
import { misspelledKey } from './misspelled-key';
import { onFailureEveryRun } from './on-failure-every-run';
import { overriddenDirective } from './overridden-directive';
import { rareFailureLoops } from './rare-failure-loops';
import { shadowedFile } from './shadowed-file';
import { swallowedLine } from './swallowed-line';
import { trailingComment } from './trailing-comment';
import { unboundedRestarts } from './unbounded-restarts';
import { unitDoesNotLoad } from './unit-does-not-load';
import { unsupportedKey } from './unsupported-key';

export const UNIT_CHECKS: readonly Check[] = [
  budgetNeverTrips,
  budgetMarginal,
  unboundedRestarts,
  rareFailureLoops,
  onFailureEveryRun,
  overriddenDirective,
  dropInSortsTooEarly,
  shadowedFile,
  misplacedKey,
  misspelledKey,
  unsupportedKey,
  trailingComment,
  badTimeSpan,
  badValue,
  swallowedLine,
  unitDoesNotLoad,
];

export function diagnose(subject: Subject, ignoredCodes: readonly string[]): UnitDiagnostic[] {
  return UNIT_CHECKS.filter(({ code }) => !ignoredCodes.includes(code)).flatMap(({ code, run }) =>
    run(subject).flatMap(({ file: { file, lines }, related = [], fixes = [], ...report }) =>
      file === null || isSilenced(lines, report.range.line, code)
        ? []
        : [{ code, file, ...report, related, fixes }],
    ),
  );
}
