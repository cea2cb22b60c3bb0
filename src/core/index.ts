/**
 * The core's one entry: the tables of requests, and pure functions of their replies. The command
 * line and the editor import nothing else but the two libraries, `model/` and `systemd/`.
 * A bundle takes only what it names, and the build keeps the engine out of the extension host's.
 */

// What can be asked of one run, of several and of none; and the same as tools for agents.
export { openRun, withRun } from './run/open-run';
export { comparisons } from './run/comparisons';
export { standalone } from './run/standalone';
export { describeTools } from './run/tools';
export { Toolbox } from './run/tools/toolbox';
export type { Difference } from './compare/passing';
export type { ScriptAnalysis, ScriptDiagnostic } from './sources/scripts';

// Layouts.
export { groupFailures, type FailureGroup } from './compare/groups';
export { distinctNames } from './compare/run-names';
export {
  describeGroups,
  describeSeen,
  listSections,
  NO_DIFFERENCE,
  type DifferenceSection,
} from './compare/wording';
export {
  answerFailures,
  cutNotice,
  describeClass,
  describeFollowers,
  describeOutcome,
  displayName,
  nextStep,
  reasonText,
  type Answer,
} from './report/answer';
export { comparisonJson, comparisonText } from './report/comparison';
export { triageJson } from './report/json';
export { writeNdjson } from './report/ndjson';
export { objectHistory, objectsJson, objectsText, podLogLines, whyNoState } from './report/objects';
export { countTests, formatMinute, outlineRun, type Topic } from './report/outline';
export { overviewParts, overviewTitle } from './report/overview';
export { PLAIN, type Ink, type TextStyle } from './report/page';
export { sarifLog } from './report/sarif-log';
export { triageText } from './report/text';
export { unitJson } from './report/unit-json';

// Checks and edits of text as it is typed. Signatures take a YAML library, loaded on first use.
export { namesUnit, SHELL_SIGN } from './sources/scripts/gate';
export { faultOfQuery } from './store/query/parse';
export { SIGNATURES_PATH } from './signatures/path';
export const signatureEditing = (): Promise<typeof import('./signatures/editing')> =>
  import('./signatures/editing');
