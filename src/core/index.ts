/**
 * The core's one entry. With `model/`, it is all that the command line and the editor may import.
 * A bundle takes only what it names, and the build keeps the engine out of the extension host's.
 */

// A run, and the table of requests that it answers.
export { openRun } from './run/open-run';
export { diskCause } from './artifacts/disk';
export { clearCache, defaultCacheDir } from './indexing/cache/run-folder';
export { faultOfQuery } from './store/query/parse';
export { describeSourceTree } from './run/source-tree';

// The requests as tools for agents.
export { describeTools } from './run/tools';
export { Toolbox } from './run/tools/toolbox';

// Several runs.
export { compareRuns } from './run/compare-runs';
export { findRuns } from './compare/find-runs';
export { groupFailures, type FailureGroup } from './compare/groups';
export { comparedRun, compareWithPassing, type Difference } from './compare/passing';
export { distinctNames } from './compare/run-names';
export * from './compare/wording';

// Layouts for what the requests return.
export { AS_IT_IS, anonymizer } from './report/anonymize';
export { comparisonJson, comparisonMarkdown, comparisonText } from './report/comparison';
export { triageJson } from './report/json';
export { writeNdjson } from './report/ndjson';
export { objectHistory, objectsJson, objectsText, podLogLines, whyNoState } from './report/objects';
export * from './report/answer';
export * from './report/outline';
export { overviewParts, overviewTitle } from './report/overview';
export { PLAIN, type Ink, type TextStyle } from './report/page';
export { sarifLog } from './report/sarif-log';
export { triageText } from './report/text';

// Known failures. Editing them takes a YAML library, which is loaded on first use.
export { SIGNATURES_PATH } from './signatures/path';
export const signatureEditing = (): Promise<typeof import('./signatures/editing')> =>
  import('./signatures/editing');

// Unit files, and the scripts that drive units. They need no run.
export * from './systemd';
export { unitJson } from './report/unit-json';
export { analyseNamedUnit } from './run/unit';
export { analyseScripts } from './sources/scripts';
export type { ScriptAnalysis, ScriptDiagnostic, ScriptFile } from './sources/scripts';
export { namesUnit, SHELL_SIGN } from './sources/scripts/gate';
export { withRereadable } from './indexing/cache/piped';
