import { kindKey } from '../identity/kinds';
import { CONTEXT_LINES, type Page } from './printout';

/** What an echoed `kubectl get` or `describe` asked for. */
interface Command {
  kinds: string[];
  namespace: string | null;
}

const PROGRAM = /(?:^|[\s/['"(])(?:kubectl|oc|k)(?:\.exe)?['",]*\s/;
const TAKES_VALUE =
  /^(?:-[nolfLs]|--(?:namespace|output|selector|field-selector|context|kubeconfig|server|sort-by|request-timeout|for|types|cluster|user))$/;
const NAMESPACE = /^[a-z0-9][a-z0-9-]{0,62}$/;
const FOLDER = /(?:^|[/!])(?:namespaces?|ns)\/([a-z0-9][a-z0-9-]{0,62})\//;

/**
 * The command that printed the lines at `at`: the nearest above that fits `kind`, unless an
 * earlier printout, which `isEarlierPrintout` knows, has used it up.
 */
export function commandAbove(
  { lines }: Page,
  at: number,
  kind: string | undefined,
  isEarlierPrintout: (text: string) => boolean,
): Command | null {
  let earlier = 0;
  for (let index = at; index >= Math.max(0, at - 5 * CONTEXT_LINES); index--) {
    const { text } = lines[index]!;
    const commands = commandsIn(text);
    if (commands.length === 0) {
      if (index < at && isEarlierPrintout(text)) earlier++;
      continue;
    }
    const fitting = commands.filter(({ kinds }) =>
      kinds.some((each) => !kind || each === 'all' || kindKey(each) === kindKey(kind)),
    );
    // With no kind to go by, one of several commands on a line is a guess.
    if (fitting.length > 0) return !kind && commands.length > 1 ? null : (fitting[earlier] ?? null);
    if (!kind) return null;
  }
  return null;
}

export function namespaceInPath(file: string): string | null {
  return FOLDER.exec(file)?.[1] ?? null;
}

function commandsIn(text: string): Command[] {
  if (text.length > 2000 || !PROGRAM.test(text)) return [];
  return text.split(/[;|&]+/).flatMap((part): Command[] => {
    const start = part.search(PROGRAM);
    if (start < 0) return [];
    const words = part.slice(start).match(/[^\s'"[\]=]+/g) ?? [];
    const operands: string[] = [];
    let namespace: string | null = null;
    for (let at = 1; at < words.length; at++) {
      const word = words[at]!.replace(/,$/, '');
      if (word === '') continue;
      if (!word.startsWith('-')) operands.push(word);
      else if (TAKES_VALUE.test(word)) {
        const value = words[words[at + 1] === ',' ? (at += 2) : ++at] ?? '';
        if (/^(?:-n|--namespace)$/.test(word) && NAMESPACE.test(value)) namespace = value;
      }
    }
    if (operands[0] === 'events') return [{ kinds: ['events'], namespace }];
    const asked = operands[operands.indexOf('get') + 1 || operands.length];
    return asked ? [{ kinds: asked.split(',').map((each) => each.split('/')[0]!), namespace }] : [];
  });
}
