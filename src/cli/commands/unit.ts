import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { standalone, unitJson } from '../../core';
import { PROFILES, UNIT_CHECKS, UPSTREAM } from '../../core/systemd';
import type { Severity } from '../../core/model/findings';
import {
  applyFailOn,
  failOnOption,
  formatOption,
  printJson,
  printText,
  toSlashes,
  warn,
} from '../output';
import { unitSarif } from './unit-output/sarif';
import { unitText } from './unit-output/text';

interface UnitOptions {
  root?: string;
  profile: string;
  systemd?: number;
  installPath?: Record<string, string>;
  ignore?: string[];
  format: 'text' | 'json' | 'sarif';
  failOn?: Severity;
}

const OLDEST_VERSION = 239;

export function unitCommand(): Command {
  return new Command('unit')
    .description("show a systemd service's restart budget, and what is wrong with it")
    .argument(
      '<unit>',
      'a unit file, a drop-in, saved systemctl show or cat output, or a name with --root',
    )
    .option('--root <dir>', "a copy of a machine's file system in which to find the unit by name")
    .addOption(
      new Option('--profile <name>', 'the distribution')
        .choices(PROFILES.map(({ name }) => name))
        .default(UPSTREAM.name),
    )
    .option('--systemd <version>', "the systemd version, if not the profile's", parseVersion)
    .option(
      '--install-path <source=installed>',
      'where a source file is installed; repeatable',
      addInstallPath,
    )
    .option('--ignore <code>', 'a diagnostic code to silence; repeatable', addCode)
    .addOption(formatOption('text', 'json', 'sarif'))
    .addOption(failOnOption())
    .action(runUnit);
}

async function runUnit(unit: string, options: UnitOptions): Promise<void> {
  const { root } = options;
  const analysis = await standalone.unit({ ...options, unit });
  if (analysis.note) warn(analysis.note);
  const show = (file: string): string =>
    root === undefined ? fromHere(file) : `/${toSlashes(path.relative(root, file))}`;

  if (options.format === 'json') printJson(unitJson(analysis, show, root !== undefined));
  else if (options.format === 'sarif') printJson(unitSarif(analysis));
  else printText(unitText(analysis, show));
  applyFailOn(
    options.failOn,
    analysis.diagnostics.map(({ severity }) => severity),
  );
}

/** Relative for a file under the current folder, else absolute. */
function fromHere(file: string): string {
  const relative = toSlashes(path.relative('.', file));
  return relative.startsWith('../') ? file : relative;
}

function parseVersion(text: string): number {
  const version = Number(/^v?(\d{3})(?!\d)/.exec(text)?.[1]);
  if (version >= OLDEST_VERSION) return version;
  throw new InvalidArgumentError(`Expected a version from ${OLDEST_VERSION}, such as 255.`);
}

function addInstallPath(
  text: string,
  earlier: Record<string, string> = {},
): Record<string, string> {
  const [, source, installed] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!source || !installed) throw new InvalidArgumentError('Expected SOURCE=INSTALLED.');
  return { ...earlier, [source]: installed };
}

function addCode(code: string, earlier: string[] = []): string[] {
  const codes = UNIT_CHECKS.map((check) => check.code);
  if (!codes.includes(code)) throw new InvalidArgumentError(`Expected one of ${codes.join(', ')}.`);
  return [...earlier, code];
}
