import { MASK } from './mask';

const ABOUT_SECRET =
  /\b(?:kind\\{0,7}"?: ?\\{0,7}"?Secret(?:List)?\b|resource\\{0,7}": ?\\{0,7}"secrets\b|namespaces\/[\w-]{1,63}\/secrets\b)|Secret\{/;
const JSON_BODY = /(\\{0,7}")(data|stringData|requestObject|responseObject)\1: ?(?=[{[])/g;
const STATUS = /\{\s*\\*"kind\\*": ?\\*"Status\b/y;
const YAML_BODY =
  /^( {0,40})(- )?(data|stringData):[ \t]*\r?\n(?:\1 +(?!kind: |metadata:|type: )\S.*(?:\r?\n|$))+/gm;
/** The same after `shorten` has joined its lines. */
const JOINED_YAML_BODY = /(?<= (?:data|stringData): )(?:(?!kind: )[\w.-]{1,253}: \S+(?: |$))+/g;
const GO_BODY = /\b((?:String)?Data: ?map\[).*/g;

/** Masks the data of a Secret that was printed as JSON, as YAML or by Go, whole or cut. */
export function maskSecretBodies(text: string): string {
  if (!text.includes('ecret') || !ABOUT_SECRET.test(text)) return text;
  return maskJsonBodies(text)
    .replace(YAML_BODY, `$1$2$3: ${MASK}\n`)
    .replace(JOINED_YAML_BODY, `${MASK} `)
    .replace(GO_BODY, `$1${MASK}]`);
}

function maskJsonBodies(text: string): string {
  let masked = '';
  let done = 0;
  for (const { 0: opening, 1: quote = '"', index } of text.matchAll(JSON_BODY)) {
    const start = index + opening.length;
    STATUS.lastIndex = start;
    if (index < done || STATUS.test(text)) continue;
    masked += text.slice(done, start) + quote + MASK + quote;
    done = endOfValue(text, start, quote.length - 1);
  }
  return masked + text.slice(done);
}

/** Where the object or array at `start` ends. Its quotes have `escapes` backslashes before them. */
function endOfValue(text: string, start: number, escapes: number): number {
  let depth = 0;
  let inString = false;
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at]!;
    if (char === '"' && backslashes % (2 * escapes + 2) === escapes) inString = !inString;
    else if (!inString && '{['.includes(char)) depth++;
    else if (!inString && '}]'.includes(char) && --depth === 0) return at + 1;
    backslashes = char === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}
