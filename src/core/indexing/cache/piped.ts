import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CacheWriteError } from '../../artifacts';
import { InputError } from '../../model/errors';
import { defaultCacheDir, RunFolder } from './run-folder';

/**
 * Gives `work` a run that can be read twice. One that comes through a pipe is copied into the
 * cache, and goes with its index when the work is done.
 */
export async function withRereadable<Result>(
  runPath: string,
  cacheDir: string | undefined,
  work: (runPath: string, cacheDir: string | undefined) => Promise<Result>,
): Promise<Result> {
  const isStandardInput = runPath === '-' || runPath === '/dev/stdin';
  if (!isStandardInput && !isPipe(runPath)) return work(runPath, cacheDir);
  if (isStandardInput && process.stdin.isTTY) {
    throw new InputError(
      'Nothing is piped to standard input. Pipe a log or an archive, or name one.',
    );
  }
  const folder = new RunFolder(cacheDir ?? defaultCacheDir(), randomUUID());
  const copy = path.join(folder.path, 'stdin');
  const remove = (): void => rmSync(folder.path, { recursive: true, force: true });
  const interrupt = (signal: NodeJS.Signals): void => {
    remove();
    process.kill(process.pid, signal);
  };
  await folder.acquire();
  process.once('exit', remove).once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    const source = isStandardInput ? process.stdin : createReadStream(runPath);
    await pipeline(source, createWriteStream(copy, { mode: 0o600 })).catch((error: unknown) => {
      throw CacheWriteError.from(folder.path, error);
    });
    return await work(copy, folder.path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message.replace(copy, isStandardInput ? 'standard input' : runPath));
  } finally {
    process.off('exit', remove).off('SIGINT', interrupt).off('SIGTERM', interrupt);
    remove();
  }
}

function isPipe(file: string): boolean {
  try {
    return statSync(file).isFIFO();
  } catch {
    // Opening the run says why.
    return false;
  }
}
