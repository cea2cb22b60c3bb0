import { statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { InputError } from '../model/errors';
import { formatBytes } from '../model/text';
import {
  analyseBudgets,
  analyseFile,
  analyseUnit,
  budgetOfDump,
  describeUnknownProfile,
  diskFiles,
  findProfile,
  fullUnitName,
  MAX_UNIT_FILE_BYTES,
  readDumps,
  rootTree,
  unitOfFile,
  UPSTREAM,
  type Analysis,
  type AnalysisOptions,
} from '../systemd';
import { optionalText, optionalTexts, workspace } from './schemas';

export const unitRequest = z.object({
  /** A unit file, a drop-in or saved `systemctl` output; with `root`, a unit's name. */
  unit: z.string(),
  /** A copy of a machine's file system. */
  root: optionalText,
  profile: optionalText,
  systemd: z.optional(z.int()),
  installPath: workspace.installPaths,
  ignore: optionalTexts,
});
type UnitRequest = z.infer<typeof unitRequest>;

/** `note` says what was left out. */
export function analyseNamedUnit(given: UnitRequest): Analysis & { note?: string } {
  const { profile: name = UPSTREAM.name } = given;
  const profile = findProfile(name);
  if (!profile) throw new InputError(describeUnknownProfile(name));
  const request = {
    profiles: [{ ...profile, version: given.systemd ?? profile.version }],
    ignoredCodes: given.ignore,
  };
  return given.root === undefined
    ? analyseGivenFile(given, request)
    : analyseInRoot(given.unit, given.root, request);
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

function analyseGivenFile(
  { unit: given, installPath }: UnitRequest,
  request: AnalysisOptions,
): Analysis & { note?: string } {
  const file = path.resolve(given);
  const text = diskFiles.read(file);
  if (text === undefined) throw new InputError(`${given}: ${whyUnreadable(file)}`);
  const folder = { root: process.cwd(), files: diskFiles, installPaths: installPath };
  const isNamedAsUnit = unitOfFile(file, folder) !== null;

  const [dump, ...others] = isNamedAsUnit ? [] : readDumps(text);
  if (dump) {
    const note =
      others.length > 0
        ? `${given} holds ${others.length + 1} units; showing the first`
        : undefined;
    const budgets = request.profiles.map((profile) => budgetOfDump(dump, file, profile));
    // Properties are results, not lines that anyone wrote.
    return dump.kind === 'show'
      ? { budgets, files: [], diagnostics: [], note }
      : { ...analyseBudgets(budgets, request), note };
  }
  const analysis = analyseFile(file, folder, request);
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
