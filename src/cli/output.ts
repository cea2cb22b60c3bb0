import path from 'node:path';
import { Option } from 'commander';
import { SEVERITIES, type Severity } from '../core/model/findings';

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

/** Control characters from a run could drive the terminal, so only tabs and line ends pass. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** Paths are printed alike on every system. */
export function toSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

export function printText(text: string): void {
  process.stdout.write(inert(text.endsWith('\n') ? text : `${text}\n`));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Always one line, so that a script can pass it on and a file's name cannot forge another. */
export function warn(message: string): void {
  process.stderr.write(inert(`inquest: ${message.trim().replace(/\r?\n/g, ' ')}\n`));
}
