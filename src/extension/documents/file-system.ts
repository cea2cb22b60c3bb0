import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { InputError } from '../../core/model/errors';
import type { OpenRun, Runs } from '../api';
import { parseAddress, toUri, type Address } from './address';
import { renderLine } from './pages';

/** Replies stay small enough that decoding one does not hold up the extension host. */
const LINES_PER_CALL = 2000;

/** The files of open runs, read-only. Unlike virtual documents, they have breadcrumbs and survive a reload. */
export class RunFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private readonly indexedAt = new Map<string, number>();

  readonly writeFile = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(private readonly runs: Runs) {}

  /** Makes the editor read the run's open documents again. */
  invalidate(run: OpenRun): void {
    this.indexedAt.set(run.path, Date.now());
    this.changes.fire(
      vscode.workspace.textDocuments
        .filter(({ uri }) => parseAddress(uri)?.run === run.path)
        .map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })),
    );
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { address } = this.resolve(uri);
    // A breadcrumb's folder keeps the query of the file.
    const isFile = toUri(address).path === uri.path;
    const type = isFile ? vscode.FileType.File : vscode.FileType.Directory;
    return { type, ctime: 0, mtime: this.indexedAt.get(address.run) ?? 0, size: 0 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const { run, address } = this.resolve(uri);
    try {
      return await this.readLines(run, address);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The editor would hide the cause behind "an unexpected error", so the tab states it.
      return Buffer.from(whyUnreadable(run, error).message);
    }
  }

  private async readLines(run: OpenRun, { file, page }: Address): Promise<Uint8Array> {
    const parts: Buffer[] = [];
    let end = page ? page.from + page.count : Infinity;
    for (let from = page?.from ?? 1; from < end;) {
      const count = Math.min(LINES_PER_CALL, end - from);
      const { lines, totalLines } = await run.engine.lines({ file, from, count });
      if (lines.length === 0) break;
      const text = lines.map((line, index) => renderLine(line, from + index, page)).join('\n');
      parts.push(Buffer.from(parts.length > 0 ? `\n${text}` : text));
      from += lines.length;
      end = Math.min(end, totalLines + 1);
    }
    return Buffer.concat(parts);
  }

  readDirectory(): [] {
    return [];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  dispose(): void {
    this.changes.dispose();
  }

  private resolve(uri: vscode.Uri): { run: OpenRun; address: Address } {
    const address = parseAddress(uri);
    const run = address && this.runs.get(address.run);
    if (!run) throw vscode.FileSystemError.FileNotFound(uri);
    return { run, address };
  }
}

export function whyUnreadable(run: OpenRun, error: InputError): InputError {
  if (existsSync(run.path)) return error;
  return new InputError(`This file cannot be shown, because ${run.path} was moved or deleted.`);
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions('The files of a run are read-only.');
}
