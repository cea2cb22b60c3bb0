import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { openSession, requestsOnSession } from '../../src/core/run/open-run';

type Files = Record<string, string | Uint8Array>;

/** A folder that holds `files` and goes when the test ends. */
export function tempFolder(files: Files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'inquest-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Opens a run for the length of a test. `sources` become the workspace. */
export async function openPath(runPath: string, { sources, ...options }: Options = {}) {
  const session = await openSession(runPath, { cacheDir: tempFolder(), ...options });
  const run = requestsOnSession(session);
  onTestFinished(() => run.close());
  const triage = await run.triage({ sourceRoots: sources ? [tempFolder(sources)] : [] });
  // A rule that throws is only a listed problem, which a test would otherwise miss.
  if (triage.problems.length > 0) throw new Error(triage.problems[0].message);
  return { run, triage, store: await session.use(({ store }) => store), path: runPath };
}

export function openFiles(files: Files, options: Options = {}) {
  return openPath(tempFolder(files), options);
}

type Options = Parameters<typeof openSession>[1] & { sources?: Files };
