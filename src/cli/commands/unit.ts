import { Command } from 'commander';

export function unitCommand(): Command {
  return new Command('unit');
}
