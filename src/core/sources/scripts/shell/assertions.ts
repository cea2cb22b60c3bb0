import { nodeText, type ShellNode } from './tree';

const GIVES_UP =
  /(?:^|[\s;{(&|])(?:(?:exit|return) +"?[1-9$]|(?:fail|die|fatal|abort)\w*(?:\s|$)|false\b)/;
const PASSES_RESULT_ON = /^(?:pipeline|redirected_statement|subshell)$/;
const BLOCK = /^(?:program|compound_statement)$/;

/** The result of a command on which the script gives up; null if it goes on either way. */
export function failsOn(command: ShellNode): 'success' | 'failure' | null {
  const outcome = (isSuccess: boolean): 'success' | 'failure' =>
    isSuccess ? 'success' : 'failure';
  let plain = true;
  for (let node = command; node.parent; node = node.parent) {
    const { type, children, script } = node.parent;
    const later = children.slice(children.indexOf(node) + 1);
    if (type === 'negated_command') {
      plain = !plain;
    } else if (type === 'list') {
      if (!later[0]) continue;
      const isAnd = script.value.slice(node.to, later[0].from).includes('&&');
      if (GIVES_UP.test(nodeText(later[0]))) return outcome(isAnd === plain);
      if (!isTest(later[0])) return null;
    } else if (type === 'if_statement' && node.field === 'condition') {
      const givesUp = later.find((branch) => GIVES_UP.test(nodeText(branch)));
      return givesUp ? outcome(/^el(?:se|if)_/.test(givesUp.type) !== plain) : null;
    } else if (BLOCK.test(type)) {
      const decides = later.length === 0 || /^\s*set -\w*e/m.test(script.value);
      return decides && isTest(command) ? outcome(!plain) : null;
    } else if (!PASSES_RESULT_ON.test(type)) {
      return null;
    }
  }
  return null;
}

function isTest(node: ShellNode): boolean {
  return (
    node.type === 'test_command' ||
    /\b(?:test|grep -\w*q\w*|is-failed|is-active)\s/.test(nodeText(node))
  );
}
