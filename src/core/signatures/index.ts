import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../model/errors';
import type { Problem } from '../model/files';
import type { FindingDraft } from '../model/findings';
import { decodeText } from '../model/text';
import type { Rule } from '../rules/unported';
import type { ColumnStore } from '../store/column-store';
import type { SignatureFile } from './file';
import { matchSignature } from './match';

/** The `signature` rule over these files. What is wrong with a file goes to `problems`. */
export function signatureRule(
  files: readonly string[],
  store: ColumnStore,
  problems: Problem[],
): Rule {
  return {
    name: 'signature',
    description: 'Finds the failures that the workspace lists as known.',
    async run({ tests }) {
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
      return [...found.values()];
    },
  };
}

async function load(file: string, problems: Problem[]): Promise<SignatureFile['signatures']> {
  const text = await readFile(file).then(decodeText, (error: unknown) => {
    problems.push({ file, line: null, message: `Cannot be read: ${messageOf(error)}` });
    return '';
  });
  // Most runs are opened with no such file, and need not wait for the YAML library to start.
  const { parseSignatures } = await import('./file');
  const parsed = parseSignatures(text);
  for (const { line, message } of parsed.problems) problems.push({ file, line, message });
  return parsed.signatures;
}
