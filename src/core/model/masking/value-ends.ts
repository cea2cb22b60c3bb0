/** An assigned value, without its quotes. */
export interface Value {
  start: number;
  text: string;
  /** Quotes, tags or a block's indentation say where it ends. */
  isDelimited: boolean;
  endsLine: boolean;
}

const MAX_VALUE = 16_384;
/** `b'…'`, `Some("…")`, `[]string{"…"}`, `(string) (len=8) "…"` and Gomega's `<string>: "…"`. */
const OPENING =
  /(?:\(\*?string\) ?(?:\(0x\w+\))?\(?(?:\(len=\d+\) )?|<\*?string>: ?|[\w.[\]*]{1,20}[({]|[bur@&]|\[)?(\\{0,7}["'`]|&quot;|&#34;)/y;
const BLOCK = /(?:[|>][+-]?\d?)?[ \t]*(?:\r?\n|(\\{1,4}n))( +)/y;
const LIST = /^- [^\s:]+(?:(?:\r?\n|\\+n) +- [^\s:]+)*$/;
const QUOTED_LIST =
  /\[\s*(\\{0,7}["'])(?:[^"'\n\\]{1,4000}\1,\s*\1){1,100}[^"'\n\\]{1,4000}(?=\1\s*\])/y;
/** The same once its lines were joined to fit one. */
const JOINED_BLOCK = /([|>][+-]? )([^\s"`]{1,4000}(?: (?![\w.-]{1,100}:)[^\s"`]{1,4000}){0,100})/y;
const BYTES = /(?:\[\](?:byte|uint8)\{|\[)(?=\w)[^\]}\n:=]{1,4000}[\]}]/y;
const STRUCTURE = /[{[]|\(\*|&?[\w.*[\]]{1,80}\{|map\[/y;
/** It may lie in a JSON string, which then ends it. */
const LINE = /(?:(?!\\n| #|\\*"(?:[,}\]]|$)|, \w+: )[^\r\n]){1,16384}/y;
const WORD = /(?:[^\s"'`\\<]|(?<![,:=])["'`](?=\w)|\\(?![\\"'nrt]|u00)|<(?!\/)){1,16384}/y;
/** Go prints a struct's fields with nothing but a space between them. */
const GO_FIELD = /[^\s,{}"][^\n,{}":]{0,100}?(?= [A-Z]\w*:|\})/y;
const NEXT_PAIR = /[&;,](?=[\w.-]{1,60}[=:]|$)|%26/;
const CLOSERS = ',;)}]…';

/** The value that begins at `at`, in whichever syntax it is written. */
export function valueAt(
  text: string,
  at: number,
  { link, toLineEnd, indent }: { link: string; toLineEnd: boolean; indent: number },
): Value | null {
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(text);
  };
  const value = (start: number, found: string, isDelimited: boolean): Value => {
    const rest = text.slice(start + found.length, start + found.length + 2);
    return { start, text: found, isDelimited, endsLine: /^\s*$|^[\r\n]|^\\[n\\]/.test(rest) };
  };
  if (link === 'element') {
    const content = text.slice(at, text.indexOf('<', at)).replace(/\]\]>$/, '');
    return value(at + content.length - content.trimStart().length, content.trim(), true);
  }
  if (link === 'escapedElement') return value(at, match(/[^&\\]*/y)![0], true);
  const list = match(QUOTED_LIST);
  if (list) {
    const lead = list[0].indexOf(list[1]!) + list[1]!.length;
    return value(at + lead, list[0].slice(lead), true);
  }
  const opening = match(OPENING);
  if (opening) {
    const start = at + opening[0].length;
    const quoted = text.slice(start, closingQuote(text, start, opening[1]!));
    // In `"--password=" is empty` the quote closes what came before.
    return /^(?:[,:;]?\s|[,}\]]["\s]|[}\]]+$)/.test(quoted) ? null : value(start, quoted, true);
  }
  const block = link === 'colon' || link === 'entry' ? match(BLOCK) : null;
  if (block) {
    if (block[2]!.length <= indent) return null;
    const start = at + block[0].length;
    const lines = blockAt(text, start, (block[1] ?? '\n') + block[2]!);
    const isScalar = /^[|>]/.test(block[0]) || /^[^\s:]+$/.test(lines) || LIST.test(lines);
    return isScalar ? value(start, lines, true) : null;
  }
  const joined = link === 'colon' ? match(JOINED_BLOCK) : null;
  if (joined) return value(at + joined[1]!.length, joined[2]!, true);
  const bytes = link === 'field' || link === 'colon' ? match(BYTES) : null;
  if (bytes) return value(at, bytes[0], false);
  if (link === 'equals' && text[at] === '{') {
    const braced = /^\{[^{}"\s=:]+\}/.exec(text.slice(at, at + 200));
    return braced && value(at, braced[0], false);
  }
  if (match(STRUCTURE)) return null;
  const line = toLineEnd ? match(LINE) : null;
  if (line) return value(at, line[0].trimEnd(), false);
  const field = link === 'field' ? match(GO_FIELD) : null;
  if (field) return value(at, field[0], false);
  const word = match(WORD)?.[0].split(NEXT_PAIR, 1)[0];
  if (!word) return null;
  let end = word.length;
  while (end > 0 && CLOSERS.includes(word[end - 1]!)) end--;
  return value(at, word.slice(0, end), false);
}

/** The line's end, if the text was cut before the quote closed. */
function closingQuote(text: string, start: number, quote: string): number {
  const escapes = quote.endsWith(';') ? 0 : quote.length - 1;
  const limit = Math.min(text.length, start + MAX_VALUE);
  let backslashes = 0;
  for (let at = start; at < limit; at++) {
    if (text[at] === '\n') return at;
    const closes = text.startsWith(quote.slice(escapes), at);
    if (closes && backslashes % (2 * escapes + 2) === escapes) {
      // YAML and SQL double a quote that belongs to the value.
      if (quote !== "'" || text[at + 1] !== "'") return at - escapes;
      at++;
    }
    backslashes = text[at] === '\\' ? backslashes + 1 : 0;
  }
  return limit;
}

/** The lines from `start` for as long as each opens with `lineBreak`, which holds the indentation. */
function blockAt(text: string, start: number, lineBreak: string): string {
  const line = lineBreak.startsWith('\n') ? /.*/y : /(?:(?!\\+n)(?:[^\\"\n]|\\.))*/y;
  const window = text.slice(start, start + MAX_VALUE);
  for (let at = 0; ;) {
    line.lastIndex = at;
    const end = at + line.exec(window)![0].length;
    const next = window[end] === '\r' ? end + 1 : end;
    if (!window.startsWith(lineBreak, next)) return window.slice(0, end);
    at = next + lineBreak.length;
  }
}
