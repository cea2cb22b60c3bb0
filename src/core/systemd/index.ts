/**
 * Unit files, effective values and the start limiter. It needs no run, and reaches files only
 * through a `FileAccess`, so that an editor can pass unsaved text.
 *
 *     const [unit] = findUnits('localdns', { root, files: diskFiles, paths });
 *     const budget = computeBudget(unit, findProfile('azurelinux-3'));
 *     budget.modes.find(({ mode }) => mode === 'hung-start').failedAfterSec;
 */

// Finding a unit: in sources, in a copy of a machine, or in what `systemctl` printed.
export { diskFiles, MAX_UNIT_FILE_BYTES, type FileAccess } from './files';
export {
  findUnits,
  mappedFiles,
  unitOfFile,
  type UnitSource,
  type UnitWorkspace,
} from './workspace';
export { layeredTree, rootTree, textTree, type UnitTree } from './tree';
export { budgetOfDump, joinDumps, readDumps, type UnitDump } from './dumps';
export { compareDropInNames, fullUnitName, isService, isUnitName, nameSortingAfter } from './names';
export { profileOfLane } from './lanes';
export {
  describeUnknownProfile,
  findProfile,
  PROFILES,
  profilesNamed,
  UPSTREAM,
  type Profile,
} from './profiles';

// Its settings, each with its origin, and the verdict on each failure mode.
export { computeBudget, type Budget } from './budget';
export type { UnitFile } from './load';
export { findKey } from './keys';
export { RESTART_REWORK_VERSION, type SettingName, type Settings } from './settings';
export { parseUnitFile, type Directive } from './syntax';
export { parseTimeSpan } from './timespan';

// What other behaviours, and scripts that drive the unit, would lead to.
export { restartDelay } from './attempt';
export type { Behaviour, Phase } from './behaviour';
export {
  FAST_EXIT,
  HUNG_START,
  predict,
  type ModeOutcome,
  type Outcome,
  type ModeVerdict,
} from './modes';
export { firstRefusedStep, simulate, type Simulation, type Step } from './simulate';

// Diagnostics with their fixes, and the words in which every surface shows a budget.
export {
  analyseBudgets,
  analyseFile,
  analyseUnit,
  type Analysis,
  type AnalysisOptions,
} from './analyse';
export { UNIT_CHECKS } from './diagnostics';
export type { Edit, Fix, UnitDiagnostic } from './diagnostics/diagnostic';
export { isSilenced, silencingComment } from './silence';
export * from './describe';
