import { readFile } from 'node:fs/promises';
import { completeFinding } from '../blame/finding';
import { InputError, messageOf } from '../model/errors';
import type { Problem } from '../model/files';
import type { Finding, FindingDraft } from '../model/findings';
import type { Cause, TestResult } from '../model/tests';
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

/** A signature says what a failure looks like, so a cause that the run proves stays ahead of it. */
export function withKnownCauses(
  tests: readonly TestResult[],
  known: readonly Finding[],
): TestResult[] {
  return tests.map((test) => {
    const causes = known
      .filter(({ explains }) => explains.includes(test.id))
      .map(({ id, confidence }): Cause => ({
        finding: id,
        confidence: 'high',
        grounds: confidence.reason,
        culpritTest: null,
      }));
    const proven = test.causes.filter(({ confidence }) => confidence === 'high');
    return { ...test, causes: [...new Set([...proven, ...causes, ...test.causes])] };
  });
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
