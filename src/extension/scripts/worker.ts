// Parsing a large script and its neighbours takes seconds, so it has a thread of its own.
import { serveParent } from '../../core/model/threads';
import {
  analyseScripts,
  type ScriptAnalysis,
  type ScriptFile,
  diskFiles,
  type AnalysisOptions,
  type UnitWorkspace,
} from '../../core';

export interface CheckRequest {
  source: ScriptFile;
  options: AnalysisOptions;
  workspace: Omit<UnitWorkspace, 'files'>;
  shellFiles: string[];
  /** The text of editors that are not saved, by file. */
  unsaved: Map<string, string>;
}

export type CheckProtocol = {
  requests: { check(request: CheckRequest): ScriptAnalysis };
  events: Record<never, never>;
};

function check(request: CheckRequest): Promise<ScriptAnalysis> {
  const { source, options, workspace, shellFiles, unsaved } = request;
  const read = (file: string): string | undefined => unsaved.get(file) ?? diskFiles.read(file);
  return analyseScripts(source, {
    ...options,
    workspace: { ...workspace, files: { ...diskFiles, read } },
    shellFiles: () => Promise.resolve(shellFiles),
  });
}

serveParent<CheckProtocol>({ check });
