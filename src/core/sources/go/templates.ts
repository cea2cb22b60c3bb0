import { listChildren, type SyntaxNode } from '../parser';
import { callArguments, calleeName, findDeclaration, STRING_TYPES, stringValue } from './syntax';

/** In a template, text that is only known when the test runs. */
export const HOLE = '\0';
/** Encloses the name of a constant that another file of the package may declare. */
const NAMED = '\uFFFF';
const MAX_DEPTH = 24;
const VERB = /%[-+# \d.]*(?:\[(\d+)\])?([a-zA-Z%])/g;

/** The text of a string expression, as far as the source tells it. */
export function toTemplate(node: SyntaxNode | null | undefined, depth = 0): string {
  if (!node || depth > MAX_DEPTH) return HOLE;
  const inner = (child: SyntaxNode | null | undefined): string => toTemplate(child, depth + 1);
  if (STRING_TYPES.includes(node.type)) return stringValue(node.text);
  switch (node.type) {
    case 'parenthesized_expression':
      return inner(listChildren(node)[0]);
    case 'binary_expression':
      return listChildren(node).map(inner).join('');
    case 'identifier': {
      const value = findDeclaration(node);
      if (value === undefined) return `${NAMED}${node.text}${NAMED}`;
      // An empty variable is filled in later.
      return inner(value) || HOLE;
    }
    case 'call_expression': {
      if (calleeName(node) !== 'Sprintf') return HOLE;
      const [format, ...values] = callArguments(node);
      let next = 0;
      return inner(format).replace(VERB, (_, index: string | undefined, verb: string) => {
        if (verb === '%') return '%';
        if (index) next = Number(index) - 1;
        const value = inner(values[next++]);
        return verb === 'q' ? `"${value}"` : value;
      });
    }
    default:
      return HOLE;
  }
}

export function namesConstants(template: string): boolean {
  return template.includes(NAMED);
}

/** Fills in the package's constants; one that it lacks becomes a hole. */
export function withConstants(template: string, constants?: ReadonlyMap<string, string>): string {
  return template
    .split(NAMED)
    .map((piece, index) => (index % 2 === 0 ? piece : (constants?.get(piece) ?? HOLE)))
    .join('');
}

/** What each hole stands for, if the whole of `text` fits the pieces between the holes. */
export function fillHoles(pieces: readonly string[], text: string): string[] | null {
  const first = pieces[0] ?? '';
  const last = pieces.at(-1) ?? '';
  if (pieces.length === 1) return text === first ? [] : null;
  if (!text.startsWith(first) || !text.endsWith(last)) return null;
  const fillings: string[] = [];
  const end = text.length - last.length;
  let from = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const at = text.indexOf(piece, from);
    if (at < 0) return null;
    fillings.push(text.slice(from, at));
    from = at + piece.length;
  }
  return from > end ? null : [...fillings, text.slice(from, end)];
}
