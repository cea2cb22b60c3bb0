import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../core/model/errors';
import type { TriageRequest } from '../core/model/run';
import { SIGNATURES_PATH, standalone } from '../core';
import { runCommand, type RunOptions } from './with-run';

export interface ReportOptions extends RunOptions {
  source?: string;
  signatures?: string;
  anonymize: boolean;
}

/** A command that analyses runs against a source tree, and whose result may be shared. */
export function reportCommand(name: string): Command {
  return runCommand(name)
    .option('--source <dir>', 'the source tree in which to find tests and units')
    .option('--signatures <file>', `known failures (default: ${SIGNATURES_PATH} in --source)`)
    .option(
      '--no-anonymize',
      'keep addresses, hosts and user names in Markdown, SARIF and MCP replies',
    );
}

export async function workspaceRequest({
  source,
  signatures,
}: ReportOptions): Promise<TriageRequest> {
  const tree =
    source === undefined
      ? {}
      : await standalone.sourceTree({ folder: source, argumentName: '--source' });
  if (signatures !== undefined && !existsSync(signatures)) {
    throw new InputError(`--signatures ${signatures}: no such file`);
  }
  return signatures ? { ...tree, signatureFiles: [signatures] } : tree;
}
