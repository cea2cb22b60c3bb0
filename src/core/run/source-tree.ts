import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../model/errors';
import type { TriageRequest } from '../model/run';
import { SIGNATURES_PATH } from '../signatures/path';

/** One folder as the workspace, with the known failures that it lists. */
export function describeSourceTree({
  folder,
  argumentName,
}: {
  folder: string;
  argumentName: string;
}): TriageRequest {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${argumentName} ${folder}: no such folder`);
  }
  const signatureFiles = [path.join(folder, SIGNATURES_PATH)].filter((file) => existsSync(file));
  return { sourceRoots: [folder], signatureFiles };
}
