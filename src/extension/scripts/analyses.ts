import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { type ScriptAnalysis, namesUnit, SHELL_SIGN } from '../../core';
import type { UnitWorkspaces } from '../units/workspace';
import type { ScriptChecker } from './checker';

export const LANGUAGES = ['shellscript', 'go'];
const NOTHING: ScriptAnalysis = { diagnostics: [], lenses: [] };
const LONGEST_TEXT = 1_000_000;

/** The script checks on each document's current text, worked out once per version. */
export class ScriptAnalyses {
  private known = new WeakMap<
    vscode.TextDocument,
    { version: number; analysis: Promise<ScriptAnalysis> }
  >();
  private shellFiles: Promise<string[]> | undefined;

  constructor(
    private readonly workspaces: UnitWorkspaces,
    private readonly checker: ScriptChecker,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  of(document: vscode.TextDocument): Promise<ScriptAnalysis> {
    const known = this.known.get(document);
    if (known?.version === document.version) return known.analysis;
    const analysis = this.analyse(document).catch((error: unknown) => {
      this.log.error(`Could not check the scripts in ${document.uri.fsPath}`, error);
      return NOTHING;
    });
    this.known.set(document, { version: document.version, analysis });
    return analysis;
  }

  forget(): void {
    this.known = new WeakMap();
    this.shellFiles = undefined;
  }

  private async analyse(document: vscode.TextDocument): Promise<ScriptAnalysis> {
    const { uri, languageId, version } = document;
    const { known } = this;
    // A document can stay open for minutes after its file was deleted.
    if (!isScript(document) || !(document.isDirty || existsSync(uri.fsPath))) return NOTHING;
    const text = document.getText();
    const language = languageId === 'go' ? 'go' : 'shell';
    if (text.length > LONGEST_TEXT || (language === 'go' && !SHELL_SIGN.test(text))) return NOTHING;
    await this.workspaces.services();
    const workspace = this.workspaces.of(uri);
    const { root, paths = [] } = workspace;
    // A setting may hold anything.
    const mapped = Object.entries(workspace.installPaths ?? {});
    const installPaths = Object.fromEntries(mapped.filter(([, to]) => typeof to === 'string'));
    if (!namesUnit(text, [...paths, ...Object.values(installPaths)])) return NOTHING;
    const shellFiles = await (this.shellFiles ??= findShellFiles());
    const { profiles, ignoredCodes = [] } = this.workspaces.options(uri);
    const analysis = await this.checker.check(() => {
      if (document.version !== version || known !== this.known) return null;
      return {
        source: { file: uri.fsPath, language, text },
        profiles: profiles.map(({ name }) => name),
        ignoredCodes: ignoredCodes.map(String),
        workspace: { root, paths, installPaths },
        shellFiles,
        unsaved: unsavedTexts(),
      };
    });
    return analysis ?? this.of(document);
  }
}

export function isScript({ uri, languageId }: vscode.TextDocument): boolean {
  return uri.scheme === 'file' && LANGUAGES.includes(languageId);
}

async function findShellFiles(): Promise<string[]> {
  const uris = await vscode.workspace.findFiles('**/*.sh', '**/{node_modules,vendor}/**');
  return uris.map(({ fsPath }) => fsPath).sort();
}

function unsavedTexts(): Map<string, string> {
  return new Map(
    vscode.workspace.textDocuments
      .filter((document) => document.isDirty && !isScript(document))
      .map((document) => [document.uri.fsPath, document.getText()]),
  );
}
