// Parsing a large script and its neighbours takes seconds, so it has a thread of its own.
import { parentPort } from 'node:worker_threads';
import { analyseScripts, type ScriptAnalysis, type ScriptFile } from '../../core/sources/scripts';
import { diskFiles, type AnalysisOptions, type UnitWorkspace } from '../../core/systemd';

export interface CheckRequest {
  source: ScriptFile;
  options: AnalysisOptions;
  workspace: Omit<UnitWorkspace, 'files'>;
  shellFiles: string[];
  /** The text of editors that are not saved, by file. */
  unsaved: Map<string, string>;
}

export type CheckReply = { analysis: ScriptAnalysis } | { error: unknown };

function check(request: CheckRequest): Promise<ScriptAnalysis> {
  const { source, options, workspace, shellFiles, unsaved } = request;
  const read = (file: string): string | undefined => unsaved.get(file) ?? diskFiles.read(file);
  return analyseScripts(source, {
    ...options,
    workspace: { ...workspace, files: { ...diskFiles, read } },
    shellFiles: () => Promise.resolve(shellFiles),
  });
}

const reply = (message: CheckReply): void => parentPort?.postMessage(message);

parentPort?.on('message', (request: CheckRequest) => {
  check(request).then(
    (analysis) => reply({ analysis }),
    (error: unknown) => reply({ error }),
  );
});
