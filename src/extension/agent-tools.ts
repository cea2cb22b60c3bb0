import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../core/model/errors';
import type { OpenRun } from './api';
import { EngineProcess } from './engine/engine-process';
import { cacheOptions } from './runs/cache-options';
import { engineScript } from './runs/locations';
import { describeWorkspace } from './runs/workspace';
import type { Shell } from './shell';

const PREFIX = 'inquest_';

type Input = Record<string, unknown>;

/** The tools of `inquest mcp`, on the open runs. A process of their own answers them from the cache. */
export function registerAgentTools(shell: Shell): void {
  const { context, log, runs } = shell;
  let engine: EngineProcess | undefined;

  async function invoke(name: string, input: Input, signal: AbortSignal): Promise<string> {
    const given = await withPaths(shell, name, input);
    if (!engine?.open) engine = new EngineProcess(engineScript(context), (text) => log.warn(text));
    const call = {
      name,
      arguments: given,
      workspace: describeWorkspace(context, typeof given.run === 'string' ? given.run : ''),
      anonymize: vscode.workspace.getConfiguration('inquest').get('share.anonymize') !== false,
    };
    const cache = cacheOptions(context);
    const { text, isError } = await engine.request('tool', { call, cache }, signal);
    if (isError) throw new InputError(text);
    return text;
  }

  const declared = context.extension.packageJSON.contributes.languageModelTools as {
    name: string;
  }[];
  context.subscriptions.push(
    ...declared.map(({ name }) =>
      vscode.lm.registerTool<Input>(name, {
        async invoke({ input }, token) {
          const cancelled = new AbortController();
          token.onCancellationRequested(() => cancelled.abort());
          const text = await invoke(name.slice(PREFIX.length), input, cancelled.signal);
          return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
        },
      }),
    ),
    runs.onDidChange(() => runs.paths.length === 0 && engine?.stop()),
    { dispose: () => engine?.stop() },
  );
}

/** Turns the names of open runs, and paths in the workspace, into paths that the engine can open. */
async function withPaths(shell: Shell, tool: string, input: Input): Promise<Input> {
  const given = { ...input };
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '';
  for (const key of ['source', 'root', ...(input.root === undefined ? ['unit'] : [])]) {
    if (typeof input[key] === 'string') given[key] = path.resolve(folder, input[key]);
  }
  if (tool === 'unit') return given;
  shell.runs.restore();
  if (tool !== 'compare') return { ...given, run: await readyPath(shell, input.run) };

  if (input.passing !== undefined) given.passing = await readyPath(shell, input.passing);
  const others = shell.runs.paths.filter((runPath) => runPath !== given.passing);
  const named: unknown[] = Array.isArray(input.runs) ? input.runs : others;
  if (named.length < (given.passing ? 1 : 2)) {
    throw new InputError(`Comparing takes two runs. ${describeOpenRuns(shell.runs.all)}`);
  }
  return { ...given, runs: await Promise.all(named.map((run) => readyPath(shell, run))) };
}

async function readyPath({ runs }: Shell, wanted: unknown): Promise<string> {
  const run = wanted
    ? runs.all.find(({ name, path }) => wanted === name || wanted === path)
    : runs.active;
  if (!run) {
    const lead = wanted ? `${String(wanted)} is not an open run. ` : '';
    throw new InputError(lead + describeOpenRuns(runs.all));
  }
  // Waits for its index, which a second process would otherwise make again.
  await run.engine.freshness({});
  return run.path;
}

function describeOpenRuns(open: readonly OpenRun[]): string {
  return open.length === 0
    ? 'No run is open. Ask the user to open one with "Inquest: Open Run…".'
    : `Open runs: ${JSON.stringify(open.map(({ name }) => name))}.`;
}
