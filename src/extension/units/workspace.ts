import path from 'node:path';
import * as vscode from 'vscode';
import {
  describeUnknownProfile,
  diskFiles,
  findProfile,
  mappedFiles,
  profilesNamed,
  type AnalysisOptions,
  type FileAccess,
  type UnitWorkspace,
} from '../../core/systemd';

export const SERVICE_FILES = '**/*.{service,service.in,service.j2,service.tmpl}';
const SECTION = 'inquest.systemd';
const SETTLE_MS = 100;
const UNIT_RELATED = /(?:\.service|\.conf|service\.d|\.conf\.d)(?:\.in|\.j2|\.tmpl)?$/;

/** The disk, with the text of open editors in place of what was last saved. */
const editedFiles: FileAccess = {
  ...diskFiles,
  read(file) {
    const edited = vscode.workspace.textDocuments.find(
      ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && uri.fsPath === file,
    );
    return edited?.getText() ?? diskFiles.read(file);
  },
};

/** The workspace's units as the user sees them: with unsaved text, and the user's settings. */
export class UnitWorkspaces implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Settings or files on disk changed. Typing does not fire it. */
  readonly onDidChange = this.changed.event;
  private readonly disposables: vscode.Disposable[] = [
    this.changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.relist()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SECTION)) this.changed.fire();
    }),
  ];
  private listing: Promise<vscode.Uri[]> | undefined;
  private listed: string[] = [];
  private timer: NodeJS.Timeout | undefined;

  /** The first call starts a search for unit files, and `onDidChange` fires when that ends. */
  of(uri: vscode.Uri): UnitWorkspace {
    void this.services();
    return { ...folderSettings(uri), paths: this.listed };
  }

  options(uri: vscode.Uri): AnalysisOptions {
    const settings = vscode.workspace.getConfiguration(SECTION, uri);
    return {
      profiles: profilesNamed(listSetting(settings, 'profiles')),
      ignoredCodes: listSetting(settings, 'ignoredCodes'),
    };
  }

  /** What is wrong with the setting that names the profiles. */
  profileErrors(uri: vscode.Uri): string[] {
    return listSetting(vscode.workspace.getConfiguration(SECTION, uri), 'profiles')
      .filter((name) => !findProfile(name))
      .map((name) => `${SECTION}.profiles: ${describeUnknownProfile(name)}`);
  }

  /** The workspace's service files. */
  services(): Promise<vscode.Uri[]> {
    if (!this.listing) this.watch();
    return (this.listing ??= this.list());
  }

  /** The files that `installPaths` names, in every folder. */
  mapped(): string[] {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.flatMap(({ uri }) => [...mappedFiles(folderSettings(uri)).keys()]);
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private watch(): void {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const ifRelated = (react: () => void) => (uri: vscode.Uri) => {
      if (UNIT_RELATED.test(uri.path) || this.mapped().includes(uri.fsPath)) react();
    };
    watcher.onDidChange(ifRelated(() => this.changed.fire()));
    watcher.onDidCreate(ifRelated(() => this.relist()));
    watcher.onDidDelete((uri) => {
      // A folder goes without a word about the files in it.
      if (/^(?:|\.d|\.sh|\.bash|\.go)$/.test(path.extname(uri.path))) this.relistSoon();
      else ifRelated(() => this.relist())(uri);
    });
    this.disposables.push(
      watcher,
      vscode.workspace.onDidRenameFiles(() => this.relist()),
      vscode.workspace.onDidDeleteFiles(() => this.relist()),
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  /** A build deletes files by the thousand. */
  private relistSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.relist(), SETTLE_MS);
  }

  private relist(): void {
    // One search at a time, however many files a checkout touches.
    const previous = this.listing;
    const next: Promise<vscode.Uri[]> | undefined = previous?.then((uris) =>
      this.listing === next ? this.list() : uris,
    );
    this.listing = next;
    this.changed.fire();
  }

  private async list(): Promise<vscode.Uri[]> {
    const search = vscode.workspace.findFiles(SERVICE_FILES, '**/node_modules/**');
    const uris = await search.then(undefined, () => []);
    this.listed = uris.map((uri) => uri.fsPath).sort();
    this.changed.fire();
    return uris;
  }
}

function folderSettings(uri: vscode.Uri): UnitWorkspace {
  return {
    root: vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath),
    files: editedFiles,
    installPaths: vscode.workspace.getConfiguration(SECTION, uri).get('installPaths') ?? {},
  };
}

function listSetting(settings: vscode.WorkspaceConfiguration, name: string): string[] {
  const value = settings.get<string[]>(name);
  return [value ?? []].flat();
}
