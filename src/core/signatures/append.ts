import { isMap, isSeq, parseDocument } from 'yaml';
import { InputError } from '../model/errors';
import { parseSignatures, type Signature } from './file';
import { SIGNATURES_PATH } from './path';

const NEW_FILE = `# Failures that this project has met before. Inquest reports each one that a run matches.
# A signature may also have: minCount, severity, owner, link, advice.
`;

/** The text of a signature file with one more signature. Comments stay. */
export function appendSignature(text: string, signature: Signature): string {
  const document = parseDocument(text.trim() === '' ? NEW_FILE : text);
  const root: unknown = document.contents;
  const isUsable = document.errors.length === 0 && (root === null || isMap(root));
  const list = isUsable ? document.get('signatures') : null;
  if (!isUsable || String(document.get('version') ?? 1) !== '1' || !(list == null || isSeq(list))) {
    const problem = parseSignatures(text).problems.find(({ severity }) => severity === 'error');
    throw new InputError(
      `${SIGNATURES_PATH}:${problem?.line ?? 1}: ${problem?.message ?? 'Not a mapping.'}`,
    );
  }
  if (!document.has('version')) document.set('version', 1);
  if (isSeq(list)) {
    if (list.items.length === 0) list.flow = false;
    list.add(document.createNode(signature));
  } else document.set('signatures', document.createNode([signature]));
  const indentSeq = !/^- /m.test(text);
  const result = document.toString({ lineWidth: 0, indentSeq });
  return text.includes('\r\n') ? result.replace(/\r?\n/g, '\r\n') : result;
}
