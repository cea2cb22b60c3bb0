import { stripVTControlCharacters } from 'node:util';

const CONTROL = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;
/** GitHub's `::error::`, which any word may become once a line is wrapped, and `##vso[` and its kin. */
const WORKFLOW_COMMAND = /(?<![\w:\])>]):(?=:[a-z][a-z-]*(?:::|\s|$))|##(?=[a-z]{0,10}\[)/gi;

/** Text that can drive neither a terminal nor a CI system. Tabs and line ends pass. */
export function inert(text: string): string {
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return plain.replaceAll('\r\n', '\n').replace(CONTROL, '\ufffd').replace(WORKFLOW_COMMAND, '$& ');
}
