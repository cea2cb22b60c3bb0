import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { groupBy, uniqueBy } from '../model/collections';
import type { SourcePlace, TextRange } from '../model/places';
import { decodeText } from '../model/text';

export type SourceFile = Pick<SourcePlace, 'root' | 'file'>;

const SKIPPED = new Set(['.git', '.hg', 'node_modules', '__pycache__', '.tox', '.vscode-test']);
const VENDORED = new Set(['vendor', 'site-packages', '.venv', '_output']);
const MAX_FILES = 400_000;
const MAX_FILE_BYTES = 4_000_000;
/** Synchronous calls are several times quicker here; pausing lets queries through meanwhile. */
const CALLS_BETWEEN_PAUSES = 200;

/** The files under the workspace's folders, listed once. Links are never followed. */
export class Checkout {
  private byName: Map<string, SourceFile[]> | undefined;
  private byFolder: Map<string, SourceFile[]> | undefined;
  private vendor: Promise<Checkout> | undefined;

  private constructor(
    readonly files: readonly SourceFile[],
    private readonly vendorFolders: readonly SourceFile[],
  ) {}

  static open(roots: readonly string[]): Promise<Checkout> {
    return Checkout.walk(roots.map((root) => ({ root, file: '' })));
  }

  /** Other people's code, which is searched only when the workspace's own has no answer. */
  vendored(): Promise<Checkout> {
    return (this.vendor ??= Checkout.walk(this.vendorFolders));
  }

  named(name: string): SourceFile[] {
    this.byName ??= groupBy(this.files, ({ file }) => path.posix.basename(file));
    return this.byName.get(name) ?? [];
  }

  inFolder(folder: SourceFile): SourceFile[] {
    this.byFolder ??= groupBy(this.files, ({ root, file }) => path.join(root, file, '..'));
    return this.byFolder.get(path.join(folder.root, folder.file)) ?? [];
  }

  /** The other files of its folder. */
  listSiblings({ root, file }: SourceFile): SourceFile[] {
    return this.inFolder({ root, file: `${file}/..` }).filter((other) => other.file !== file);
  }

  /** The one file that a path of another machine means, by the longest common ending. */
  rebase(cited: string): SourceFile | undefined {
    const parts = pathParts(cited);
    const agreement = ({ file }: SourceFile): number => {
      const own = pathParts(file);
      const shared = commonEnding(own, parts);
      // Many files are called util.go: a name alone counts only where no folder contradicts it.
      return shared > 1 || shared === Math.min(own.length, parts.length) ? shared : 0;
    };
    const isWhole = (source: SourceFile): boolean =>
      agreement(source) === pathParts(source.file).length;
    return onlyBest(
      withoutCopies(this.named(parts.at(-1) ?? ''), (source) => source),
      (source) => agreement(source) + (isWhole(source) ? 0.5 : 0),
    );
  }

  private static async walk(start: readonly SourceFile[]): Promise<Checkout> {
    const files: SourceFile[] = [];
    const vendorFolders: SourceFile[] = [];
    const folders = [...start];
    const seen = new Set<string>();
    for (const { root, file: folder } of folders) {
      const absolute = path.join(root, folder);
      // One workspace folder can lie inside another.
      if (seen.has(absolute) || files.length > MAX_FILES) continue;
      if (seen.add(absolute).size % CALLS_BETWEEN_PAUSES === 0) await breathe();
      for (const entry of listEntries(absolute)) {
        const found = { root, file: folder ? `${folder}/${entry.name}` : entry.name };
        if (entry.isFile()) files.push(found);
        else if (!entry.isDirectory() || SKIPPED.has(entry.name)) continue;
        else (VENDORED.has(entry.name) ? vendorFolders : folders).push(found);
      }
    }
    return new Checkout(files, vendorFolders);
  }
}

/** Keeps what was worked out from a file's text until the file changes. */
export class FileCache<Value> {
  private readonly entries = new Map<string, { stamp: string; value: Value }>();
  private calls = 0;

  constructor(private readonly derive: (text: string) => Value | Promise<Value>) {}

  async get(source: SourceFile): Promise<Value> {
    if (++this.calls % CALLS_BETWEEN_PAUSES === 0) await breathe();
    const absolute = path.join(source.root, source.file);
    const stamp = readStamp(absolute);
    const known = this.entries.get(absolute);
    if (known?.stamp === stamp) return known.value;
    const value = await this.derive(readSource(source));
    this.entries.set(absolute, { stamp, value });
    return value;
  }
}

/** As an editor shows it, with no byte order mark. Empty for a file that is gone or huge. */
export function readSource({ root, file }: SourceFile): string {
  try {
    const absolute = path.join(root, file);
    if (statSync(absolute).size > MAX_FILE_BYTES) return '';
    return decodeText(readFileSync(absolute));
  } catch {
    return '';
  }
}

export function toPlace({ root, file }: SourceFile, range: TextRange): SourcePlace {
  const { line, column, endLine, endColumn } = range;
  return { root, file, line, column, endLine, endColumn };
}

/** A line without its indentation. */
export function lineRange(text: string, line: number): TextRange {
  const content = (text.split('\n', line)[line - 1] ?? '').trimEnd();
  const column = content.length - content.trimStart().length + 1;
  return { line, column, endLine: line, endColumn: content.length + 1 };
}

export function isSameFile(a: SourceFile | undefined, b: SourceFile): boolean {
  return a?.root === b.root && a.file === b.file;
}

export function pathParts(file: string): string[] {
  return file.split(/[/\\]/).filter((part) => part !== '' && part !== '.' && part !== '..');
}

export function commonEnding(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  while (shared < a.length && a.at(-1 - shared) === b.at(-1 - shared)) shared++;
  return shared;
}

/** The item with the highest score of at least 1. A tie gives nothing, since a guess could be wrong. */
export function onlyBest<Item>(
  items: readonly Item[],
  scoreMatch: (item: Item) => number,
): Item | undefined {
  const [best, next] = items
    .map((item) => ({ item, score: scoreMatch(item) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= 1 && best.score !== next?.score ? best.item : undefined;
}

/** Two checkouts of one repository would tie on everything, so the first folder answers for both. */
export function withoutCopies<Item>(
  items: readonly Item[],
  toSource: (item: Item) => SourceFile,
): Item[] {
  const firsts = uniqueBy(items.map(toSource), ({ file }) => file);
  const roots = new Map(firsts.map(({ root, file }) => [file, root]));
  return items.filter((item) => roots.get(toSource(item).file) === toSource(item).root);
}

function listEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function readStamp(file: string): string {
  try {
    const { mtimeMs, size } = statSync(file);
    return `${mtimeMs} ${size}`;
  } catch {
    return '';
  }
}
