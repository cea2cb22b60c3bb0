import { fstatSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Option } from 'commander';
import { diskCause } from '../core/model/errors';
import { SEVERITIES, type Severity } from '../core/model/findings';
import { guard } from '../core/model/secrets';

const CANNOT_WRITE = 2;

export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print the result')
    .choices(formats)
    .default('text');
}

export function failOnOption(): Option {
  return new Option('--fail-on <severity>', 'exit with 1 on a result this severe or worse').choices(
    SEVERITIES,
  );
}

export function applyFailOn(threshold: Severity | undefined, found: readonly Severity[]): void {
  if (!threshold) return;
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(threshold) + 1);
  if (found.some((severity) => failing.includes(severity))) process.exitCode = 1;
}

/** Paths are printed alike on every system. */
export function toSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

export function printText(text: string): void {
  process.stdout.write(guard(text.endsWith('\n') ? text : `${text}\n`));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(guard(value), null, 2)}\n`);
}

/** Always one line, so that a script can pass it on and a file's name cannot forge another. */
export function warn(message: string): void {
  process.stderr.write(guard(`inquest: ${message.trim().replace(/\r?\n/g, ' ')}\n`));
}

/** Ends the process when its output cannot be written. Call it before anything is printed. */
export function watchOutput(): void {
  const { stdout, stderr } = process;
  const stop = (error: unknown): never => {
    // A reader such as `head` may close the pipe early.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.exit();
    warn(`Cannot write the output: ${diskCause(error)}.`);
    process.exit(CANNOT_WRITE);
  };
  stdout.on('error', stop);
  stderr.on('error', () => undefined);
  const stats = fstatSync(stdout.fd);
  if (stdout.isTTY || !(stats.isFile() || stats.isCharacterDevice())) return;
  // Node writes to a file once and drops what did not fit, without a word.
  stdout._write = (chunk: Buffer, _, done) => {
    try {
      writeFileSync(stdout.fd, chunk);
    } catch (error) {
      stop(error);
    }
    done();
  };
}
