import path from 'node:path';
import type { UnitWorkspace } from '../../systemd';
import { FileCache } from '../checkout';
import { stringConstantsIn } from '../go/outline';
import { dropInUnit } from './actions';
import { traceFlows } from './shell/flow';
import { functionsIn, parseShell, type ShellNode } from './shell/tree';
import { untraced, verbatim } from './traced';

const TEST_PATH = /(?:^|[\\/_.-])(?:tests?|e2e|spec|testdata)(?:[\\/_.-]|$)/;

const shellFunctions = new FileCache(async (text) =>
  text.includes('systemctl')
    ? [...functionsIn(await parseShell(untraced(text.replaceAll('\r', ''))))]
    : [],
);
const goConstants = new FileCache((text) => structuredClone(stringConstantsIn(text)));
const dropInsWritten = new FileCache(async (text) => {
  const flows = text.includes('.service.d') ? await traceFlows(verbatim(text), new Map()) : [];
  return flows
    .flat()
    .filter((command) => dropInUnit(command))
    .map(({ write }): [string, string] => [write!.path.value, write!.text.value]);
});

/** Functions of the shell files in the same folder, which provisioning scripts source from each other. */
export function readLibrary(
  file: string,
  workspace: UnitWorkspace,
): Promise<Map<string, ShellNode>> {
  return fromSiblings(file, '.sh', workspace, shellFunctions);
}

/** String constants of the other files in a Go file's package. */
export function readConstants(
  file: string,
  workspace: UnitWorkspace,
): Promise<Map<string, string>> {
  return fromSiblings(file, '.go', workspace, goConstants);
}

/** The drop-ins, by installed path, that provisioning has written before a test script runs. */
export async function provisionedDropIns(
  file: string,
  root: string,
  shellFiles: () => Promise<readonly string[]>,
): Promise<Record<string, string>> {
  const isTest = (each: string): boolean => TEST_PATH.test(path.relative(root, each));
  const written: Record<string, string> = {};
  for (const script of isTest(file) ? await shellFiles() : []) {
    if (!isTest(script))
      Object.assign(
        written,
        Object.fromEntries(await dropInsWritten.get({ root: '', file: script })),
      );
  }
  return written;
}

async function fromSiblings<Value>(
  file: string,
  ending: string,
  { files }: UnitWorkspace,
  cache: FileCache<[string, Value][]>,
): Promise<Map<string, Value>> {
  const root = path.dirname(file);
  const found = new Map<string, Value>();
  for (const name of files.list(root)) {
    if (!name.endsWith(ending) || name === path.basename(file)) continue;
    for (const [key, value] of await cache.get({ root, file: name })) found.set(key, value);
  }
  return found;
}
