import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** The checkout. */
export const root = path.join(import.meta.dirname, '..', '..', '..');
export const sampleSources = path.join(root, 'media', 'sample', 'workspace');
export const recordedRun = path.join(root, 'media', 'sample', 'lab-run.tar.xz');
/** Made up. */
export const sampleRun = path.join(root, 'media', 'sample', 'run');

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

/** A new folder outside the workspace, removed when the suite ends. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}, name = 'run'): string {
  const folder = path.join(mkdtempSync(path.join(process.env.INQUEST_TEST_SCRATCH!, 't')), name);
  mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}
