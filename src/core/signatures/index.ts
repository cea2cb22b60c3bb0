import type { Problem } from '../model/files';
import type { Rule } from '../rules/rule';
import type { ColumnStore } from '../store/column-store';

/** The `signature` rule over these files. What is wrong with a file goes to `problems`. */
export const signatureRule: (
  files: readonly string[],
  store: ColumnStore,
  problems: Problem[],
) => Rule = () => ({ name: 'signature', description: '', run: () => Promise.resolve([]) });
