import { statSync } from 'node:fs';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/model/errors';
import type { Severity } from '../../core/model/findings';
import { formatBytes } from '../../core/model/text';
import {
  analyseBudgets,
  analyseFile,
  analyseUnit,
  budgetOfDump,
  diskFiles,
  findProfile,
  fullUnitName,
  MAX_UNIT_FILE_BYTES,
  PROFILES,
  readDumps,
  rootTree,
  UNIT_CHECKS,
  unitOfFile,
  UPSTREAM,
  type Analysis,
  type AnalysisOptions,
} from '../../core/systemd';
import {
  applyFailOn,
  failOnOption,
  formatOption,
  printJson,
  printText,
  toSlashes,
  warn,
} from '../output';
import { unitJson } from './unit-output/json';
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

function runUnit(unit: string, options: UnitOptions): void {
  const profile = findProfile(options.profile) ?? UPSTREAM;
  const request = {
    profiles: [{ ...profile, version: options.systemd ?? profile.version }],
    ignoredCodes: options.ignore,
  };
  const { root } = options;
  const analysis =
    root === undefined
      ? analyseGivenFile(unit, options, request)
      : analyseInRoot(unit, root, request);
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

function analyseInRoot(unit: string, root: string, request: AnalysisOptions): Analysis {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`${root}: no such folder`);
  if (unit.includes('/'))
    throw new InputError(`${unit}: with --root, give a unit's name, not a path`);
  const name = fullUnitName(unit);
  const analysis = analyseUnit({ name, tree: rootTree(path.resolve(root), diskFiles) }, request);
  if (!analysis.budgets[0]?.fragment) {
    throw new InputError(`${name}: no such unit in the systemd folders of ${root}`);
  }
  return analysis;
}

function analyseGivenFile(given: string, options: UnitOptions, request: AnalysisOptions): Analysis {
  const file = path.resolve(given);
  const text = diskFiles.read(file);
  if (text === undefined) throw new InputError(`${given}: ${whyUnreadable(file)}`);
  const workspace = { root: process.cwd(), files: diskFiles, installPaths: options.installPath };
  const isNamedAsUnit = unitOfFile(file, workspace) !== null;

  const [dump, ...others] = isNamedAsUnit ? [] : readDumps(text);
  if (dump) {
    if (others.length > 0) warn(`${given} holds ${others.length + 1} units; showing the first`);
    const budgets = request.profiles.map((profile) => budgetOfDump(dump, file, profile));
    // Properties are results, not lines that anyone wrote.
    return dump.kind === 'show'
      ? { budgets, files: [], diagnostics: [] }
      : analyseBudgets(budgets, request);
  }
  const analysis = analyseFile(file, workspace, request);
  const isMask = isNamedAsUnit && text === '';
  if (!isMask && analysis.files.every(({ directives }) => directives.length === 0)) {
    throw new InputError(`${given}: not a unit file, a drop-in, or systemctl show or cat output`);
  }
  return analysis;
}

function whyUnreadable(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return 'no such file; to find a unit by name, add --root DIR';
  if (stats.isDirectory()) return 'is a folder; give a unit file, or NAME --root DIR';
  if (stats.size > MAX_UNIT_FILE_BYTES)
    return `too large for a unit file (${formatBytes(stats.size)})`;
  return 'cannot be read';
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
