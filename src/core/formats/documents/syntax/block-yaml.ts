const KEY = /([A-Za-z][\w./-]*):(?: |$)/y;
const NESTED_DASH = /^ *-\s+-(?:\s|$)/;
/** Keys that YAML would read as something other than their spelling. */
const RESERVED = /^(?:True|TRUE|False|FALSE|Null|NULL)$/;
/** Printable ASCII that opens with a letter or slash, and holds no `: ` or ` #`. */
const PLAIN_TEXT = /^[A-Za-z/](?:[!-9;-~]|:(?! |$)| (?!#|$))*$/;
/** Starts with a digit but cannot be a number: a uid or an address. */
const PLAIN_CODE = /^(?:\d[\da-f]{7}-[\da-f-]{27}|\d+(?:\.\d+){3})$/;
const INTEGER = /^(?:0|[1-9]\d{0,14})$/;
const SIMPLY_QUOTED = /^(?:"[ !#-[\]-~]*"|'[ -&(-~]*')$/;
const CONSTANTS = new Map<string, unknown>([
  ['null', null],
  ['true', true],
  ['false', false],
]);
const MAX_DEPTH = 50;
const MAX_SCALAR_LENGTH = 2000;
const BLANK = -1;

/**
 * Reads YAML laid out as kubectl writes it, several times faster than a general parser. It follows
 * the indentation itself, gives each unusual value to `parseInFull`, and throws on any other layout.
 * Without it, the benchmark's must-gather takes 7% more CPU time.
 */
export function parseBlockYaml(text: string, parseInFull: (text: string) => unknown): unknown {
  const lines = text.split('\n');
  const indents = lines.map(measureIndent);
  let at = 0;

  function skipBlanks(): number {
    while (indents[at] === BLANK) at++;
    return indents[at] ?? BLANK;
  }

  function isDash(indent: number): boolean {
    return lines[at]!.startsWith('- ', indent);
  }

  function collection(indent: number, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new SyntaxError('too deep');
    return isDash(indent) ? sequence(indent, depth) : mapping(indent, depth);
  }

  function sequence(indent: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (skipBlanks() === indent && isDash(indent)) {
      if (NESTED_DASH.test(lines[at]!)) throw new SyntaxError('a sequence in a sequence');
      KEY.lastIndex = indent + 2;
      if (KEY.test(lines[at]!)) {
        indents[at] = indent + 2;
        items.push(mapping(indent + 2, depth + 1));
      } else items.push(scalar(indent, indent + 2, 0));
    }
    return items;
  }

  function mapping(indent: number, depth: number): Record<string, unknown> {
    const entries: Record<string, unknown> = {};
    while (skipBlanks() === indent) {
      KEY.lastIndex = indent;
      const key = KEY.exec(lines[at]!)?.[1];
      if (key === undefined || RESERVED.test(key)) throw new SyntaxError('unusual key');
      if (KEY.lastIndex < lines[at]!.length) {
        entries[key] = scalar(indent, KEY.lastIndex, key);
      } else {
        at++;
        const next = skipBlanks();
        const isNested = next > indent || (next === indent && isDash(indent));
        entries[key] = isNested ? collection(next, depth + 1) : null;
      }
    }
    return entries;
  }

  function scalar(indent: number, column: number, key: string | 0): unknown {
    let end = at + 1;
    while (indents[end] === BLANK || indents[end]! > indent) end++;
    let value = lines[at]!.slice(column);
    let last = at;
    // Long text is folded onto deeper lines.
    while (last + 1 < end && indents[last + 1] !== BLANK) {
      last++;
      value += ` ${lines[last]!.slice(indents[last])}`;
    }
    const isWhole = indents.slice(last + 1, end).every((own) => own === BLANK);
    const simple = isWhole ? simpleValue(value, last > at) : undefined;
    if (simple === undefined) return inFull(indent, end)[key];
    at = end;
    return simple;
  }

  function inFull(indent: number, end: number): Record<string | number, unknown> {
    const own = lines.slice(at, end);
    own[0] = ' '.repeat(indent) + own[0]!.slice(indent);
    at = end;
    const data = parseInFull(own.join('\n') + (end < lines.length ? '\n' : ''));
    if (typeof data !== 'object' || data === null) throw new SyntaxError('not an entry');
    return data as Record<string, unknown>;
  }

  const indent = skipBlanks();
  const data = collection(indent, 0);
  if (skipBlanks() !== BLANK) throw new SyntaxError('not block layout');
  return data;
}

function measureIndent(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 0x20) indent++;
  return indent === line.length ? BLANK : indent;
}

/** Undefined where it takes a full parser to be sure. */
function simpleValue(text: string, isFolded: boolean): unknown {
  // Folding also drops the spaces that end a line.
  if (text.length > MAX_SCALAR_LENGTH || (isFolded && text.includes('  '))) return undefined;
  if (CONSTANTS.has(text)) return CONSTANTS.get(text);
  if (PLAIN_TEXT.test(text)) return RESERVED.test(text) ? undefined : text;
  if (SIMPLY_QUOTED.test(text)) return text.slice(1, -1);
  if (INTEGER.test(text)) return Number(text);
  if (PLAIN_CODE.test(text)) return text;
  return text === '{}' ? {} : undefined;
}
