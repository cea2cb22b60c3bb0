#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { errorMessage } from '../core/model/errors';
import { clearCacheCommand } from './commands/clear-cache';
import { compareCommand } from './commands/compare';
import { latencyCommand } from './commands/latency';
import { objectCommand } from './commands/object';
import { mcpCommand } from './commands/mcp';
import { queryCommand } from './commands/query';
import { triageCommand } from './commands/triage';
import { unitCommand } from './commands/unit';
import { warn, watchOutput } from './output';

const BAD_USAGE = 2;

// Positional, so that a query such as `-Verb:get` is not taken for `-V`.
const program = new Command('inquest')
  .description(description)
  .version(version)
  .enablePositionalOptions();
for (const command of [
  triageCommand(),
  objectCommand(),
  queryCommand(),
  latencyCommand(),
  unitCommand(),
  compareCommand(),
  mcpCommand(),
  clearCacheCommand(),
]) {
  program.addCommand(command);
}
for (const command of [program, ...program.commands]) {
  command
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(text.replace(/^error: /, '')) });
}

watchOutput();
program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) warn(errorMessage(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_USAGE;
});
