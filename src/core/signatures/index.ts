import { readFile } from 'node:fs/promises';
import { completeFinding } from '../blame/finding';
import { InputError, errorMessage } from '../model/errors';
import type { Problem } from '../model/files';
import type { Finding, FindingDraft } from '../model/findings';
import type { TestResult } from '../model/tests';
import { decodeText } from '../model/text';
import type { ColumnStore } from '../store/column-store';
import type { SignatureFile } from './file';
import { matchSignature } from './match';

const RULE = 'signature';

/** A finding for each known failure that the run shows. What is wrong with a file goes to `problems`. */
export async function findKnownFailures(
  files: readonly string[],
  store: ColumnStore,
  tests: readonly TestResult[],
  problems: Problem[],
): Promise<Finding[]> {
  const found = new Map<string, FindingDraft>();
  for (const file of files) {
    for (const signature of await load(file, problems)) {
      try {
        const draft = await matchSignature(signature, store, tests);
        if (draft) found.set(signature.name, draft);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push({ file, line: signature.line, message: error.message });
      }
    }
  }
  return [...found.values()].map((draft, at) => completeFinding(draft, RULE, `${RULE}-${at + 1}`));
}

async function load(file: string, problems: Problem[]): Promise<SignatureFile['signatures']> {
  const text = await readFile(file).then(decodeText, (error: unknown) => {
    problems.push({ file, line: null, message: `Cannot be read: ${errorMessage(error)}` });
    return '';
  });
  // Most runs are opened with no such file, and need not wait for the YAML library to start.
  const { parseSignatures } = await import('./file');
  const parsed = parseSignatures(text);
  for (const { line, message } of parsed.problems) problems.push({ file, line, message });
  return parsed.signatures;
}
