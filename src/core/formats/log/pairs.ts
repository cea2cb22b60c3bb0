import { isObject, parseJson, type Fields } from './json';

/** A value and the position after it. */
type Parsed<Value> = [value: Value, end: number];

const BARE_KEY = /[^\s="]{1,200}(?==)/y;
const BARE_VALUE = /\S*/y;
const NEXT_KEY = / "?[\w./-]{1,200}"?=|\n|$/g;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]\d+)?$/;
const ESCAPE = /(?:\\x[\da-fA-F]{2})+|\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{3}|[^])/g;
const CONTROLS: Fields = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads a string that Go or JSON quoted. One that was cut short runs to the end of the text. */
export function readQuoted(text: string, start: number): Parsed<string> {
  const close = closingQuote(text, start);
  const inside = text.slice(start + 1, close);
  return [inside.includes('\\') ? inside.replace(ESCAPE, unescape) : inside, close + 1];
}

/** Reads `key=value` pairs as klog, logr and logfmt write them, up to the first thing that is none. */
export function readPairs(text: string, start: number): Fields {
  const pairs: [string, unknown][] = [];
  let at = start;
  for (;;) {
    while (text[at] === ' ') at++;
    const [key, equals] = text[at] === '"' ? readQuoted(text, at) : readMatch(BARE_KEY, text, at);
    if (key === '' || text[equals] !== '=') return Object.fromEntries(pairs);
    const [value, end] = readValue(text, equals + 1);
    pairs.push([key, value]);
    at = end;
  }
}

/** klog's text spells a reference to an object `namespace/name`, and its JSON as an object. */
export function spellReferences(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(spellReference);
  return spellReference(value);
}

function spellReference(value: unknown): unknown {
  if (!isObject(value) || typeof value.name !== 'string') return value;
  const { name, namespace = '', ...others } = value;
  if (typeof namespace !== 'string' || Object.keys(others).length > 0) return value;
  return namespace ? `${namespace}/${name}` : name;
}

function readValue(text: string, start: number): Parsed<unknown> {
  if (text[start] === '"') return readQuoted(text, start);
  if (text.startsWith('<\n', start)) return readMultiline(text, start + 2);
  if (/^(?:[[{]|&[\w.]*\{|map\[)/.test(text.slice(start, start + 80)))
    return readBracketed(text, start);
  const [word, wordEnd] = readMatch(BARE_VALUE, text, start);
  if (word === 'true' || word === 'false' || word === 'null') return [parseJson(word), wordEnd];
  // 64-bit ids would lose digits as numbers.
  if (NUMBER.test(word) && Math.abs(Number(word)) <= Number.MAX_SAFE_INTEGER)
    return [Number(word), wordEnd];
  // Old klog leaves the spaces in some values unquoted.
  NEXT_KEY.lastIndex = wordEnd;
  const end = NEXT_KEY.exec(text)?.index ?? text.length;
  return [text.slice(start, end).trimEnd(), end];
}

function readMultiline(text: string, start: number): Parsed<string> {
  const close = text.indexOf('\n >', start - 1);
  const end = close < 0 ? text.length : close;
  return [text.slice(start, end).replace(/^\t/gm, ''), end + '\n >'.length];
}

/** JSON, a list as Go prints it (`[a b]`), or else the text of a Go structure. */
function readBracketed(text: string, start: number): Parsed<unknown> {
  let depth = 0;
  let end = start;
  while (end < text.length) {
    const character = text[end];
    end = (character === '"' ? closingQuote(text, end) : end) + 1;
    if (character === '[' || character === '{') depth++;
    else if ((character === ']' || character === '}') && --depth === 0) break;
  }
  const source = text.slice(start, end);
  const json = parseJson(source);
  if (json !== undefined) return [json, end];
  const items = /^\[([^[\]{}"]*)\]$/.exec(source)?.[1];
  return [items?.split(' ').filter(Boolean) ?? source, end];
}

function readMatch(pattern: RegExp, text: string, start: number): Parsed<string> {
  pattern.lastIndex = start;
  const match = pattern.exec(text)?.[0] ?? '';
  return [match, start + match.length];
}

function closingQuote(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '"') return at;
    if (text[at] === '\\') at++;
  }
  return text.length;
}

function unescape(escape: string): string {
  const kind = escape[1]!;
  if (escape.length === 2) return String(CONTROLS[kind] ?? kind);
  if (kind === 'x') return Buffer.from(escape.replaceAll('\\x', ''), 'hex').toString();
  const code =
    kind === 'u' || kind === 'U' ? parseInt(escape.slice(2), 16) : parseInt(escape.slice(1), 8);
  return code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
}
