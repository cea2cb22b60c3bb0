import { CSE_EXIT_CODES } from './cse-exit-codes';
import { type BareLine, bareLines, type Quote } from './lines';
import { isEcho } from './noise';
import { fatalLine, scoreLine, TELLING } from './rank';

const CODE = /^ERROR CODE: (\w+)/;
const MESSAGE = /^"message": "(.*?)"?,?$/;
const EXTENSION_EXIT = /\bexit status=(\d+)/;
const SCRIPT_EXIT = /"ExitCode\\*": ?\\*"([1-9]\d*)/;
const TIMED_OUT = '124';
const CSE_EXIT =
  /(?:(?:CSE|vmssCSE\b.{0,300}?)\W{1,3}(?:(?:failed |exited )?with )?exit ?(?:code|status)["\\=: ]+|\bvmssCSE )(\d+)\b(?! \()/i;

/** The Azure SDK prints a request, its response's status and then the body, which says why. */
export function readAzureError(block: BareLine[]): Quote | null {
  const codeAt = block.findIndex(({ text }) => CODE.test(text));
  if (codeAt < 0) return null;
  const code = CODE.exec(block[codeAt]!.text)![1]!;
  const messages = block.slice(codeAt).filter(({ text }) => MESSAGE.test(text));
  // Details come last, and say more than the error that wraps them.
  const at = messages.at(-1) ?? block[codeAt]!;
  const message = MESSAGE.exec(at.text)?.[1] ?? '';
  const exit = EXTENSION_EXIT.exec(message);
  if (!exit)
    return { at, parts: [`${code}:`, message.replace(/\\+n/g, ' ')], kind: 'infrastructure' };
  const printed = message
    .slice(exit.index)
    .split(/\\+", \\+"Error/)[0]!
    .split(/\\+n/)
    .slice(1);
  const output = bareLines(printed.map((text) => ({ text, line: at.line })));
  // The extension may exit with 1, and print the script's own code.
  const exitCode = SCRIPT_EXIT.exec(message)?.[1] ?? exit[1]!;
  const name = message.includes('CSE') ? CSE_EXIT_CODES.get(Number(exitCode)) : undefined;
  const fatal = output[fatalLine(output)];
  const command = exitCode === TIMED_OUT ? output.findLast(isEcho) : undefined;
  const why = command
    ? `The last command was: ${command.text.replace(/^\++ /, '')}`
    : fatal && scoreLine(fatal) >= TELLING
      ? fatal.text
      : undefined;
  const status = `exit status=${exitCode}${name ? ` (${name})` : ''}${why ? ':' : ''}`;
  return { at, parts: [`${code}:`, status, why ?? ''], kind: 'other' };
}

/** Adds the name of the exit code of AKS's provisioning script. */
export function nameCseExit(text: string): string {
  return text.replace(CSE_EXIT, (said, code) => {
    const name = CSE_EXIT_CODES.get(Number(code));
    return name ? `${said} (${name})` : said;
  });
}
