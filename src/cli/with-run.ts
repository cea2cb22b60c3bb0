import { Command } from 'commander';
import { withRun as withOpenRun } from '../core';
import type { Problem } from '../core/model/files';
import type { Progress, Run } from '../core/model/run';
import { guard } from '../core/model/secrets';
import { formatBytes } from '../core/model/text';

export interface RunOptions {
  cacheDir?: string;
}

const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 100;

/** A command that opens runs. */
export function runCommand(name: string): Command {
  return new Command(name).option('--cache-dir <dir>', 'where to keep the index');
}

type Work<Result> = (run: Run, unread: readonly Problem[]) => Promise<Result>;

/** `-` is standard input. */
export function withRun<Result>(
  runPath: string,
  { cacheDir }: RunOptions,
  work: Work<Result>,
): Promise<Result> {
  const onProgress = process.stderr.isTTY ? progressLine() : undefined;
  let isDrawn = !!onProgress;
  const clear = (): void => {
    if (isDrawn) process.stderr.write(CLEAR_LINE);
    isDrawn = false;
  };
  let unread: Problem[] = [];
  const onFileProblems = (problems: Problem[]): void => void (unread = problems);
  return withOpenRun(runPath, { cacheDir, onProgress, onFileProblems }, (run) => {
    clear();
    return work(run, unread);
  }).finally(clear);
}

function progressLine(): (progress: Progress) => void {
  let drawn = performance.now();
  return ({ phase, bytesDone, bytesTotal, file }) => {
    if (phase !== 'indexing' || performance.now() - drawn < REDRAW_MS) return;
    drawn = performance.now();
    const name = file?.split(/[/!]/).at(-1) ?? '';
    const text = `Indexing ${formatBytes(bytesDone)} of ${formatBytes(bytesTotal)}  ${name}`;
    process.stderr.write(CLEAR_LINE + guard(text).slice(0, (process.stderr.columns || 80) - 1));
  };
}
