import { MASK } from './mask';

/** Names whose value is a credential whatever it looks like. */
const SURE = String.raw`pass(?:word|wd|phrase)|client[-_]?secret|token[-_]secret|(?:secret|api|access|account|private|certificate|subscription)[-_]?key|key-data|_pass|[_;]pwd|\.dockerconfigjson`;
/** Names that as often hold the name of an object, or a word of prose. */
const LIKELY = String.raw`token|secret|credentials?|\bauth`;
const NAME = `(?:${SURE}|${LIKELY})`;
/** In quotes, which may be escaped and may have been cut off, or bare. */
const VALUE = String.raw`(?:(?<quote>\\{0,7}["'])(?<quoted>(?:(?!\k<quote>)(?:[^\\\n]|\\.)){1,8192})|(?<bare>[^\s"'\\,;&{[(<|>][^\s"'\\&]*))`;

const SURE_NAME = new RegExp(`(?:${SURE})$`, 'i');
const LIKELY_NAME = new RegExp(`(?:${LIKELY})$`, 'i');
const ANY_NAME = new RegExp(NAME, 'i');
const PAIR = new RegExp(
  String.raw`(?<name>${NAME})(?<link>\\{0,7}["']?[ \t]{0,3}(?:=>|[=:])[ \t]{0,20}|\\{0,7}"?,?\s{0,40}\\{0,7}"?value\\{0,7}"?: ?|\\{0,7}", ?(?=\\{0,7}")| +)${VALUE}`,
  'gi',
);
const LOGIN_FLAG =
  /(\b(?:login|sshpass)\b[^\n|;&]{0,200}? -p[ =]?|\bmysql(?:dump|admin)? [^\n|;&]{0,200}?(?<= )-p|--password-stdin[^\n|;&<]{0,200}<<< ?|\bcurl\b[^\n|;&]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:)("[^"\n]*"|'[^'\n]*'|[^\s"'\\]+)/g;
const COOKIES = /(\bcookie\\{0,7}"?: ?\[?\\{0,7}"?)[\w.-]{1,100}=[^\n"'\\\]]*/gi;

const NO_SECRET =
  /^(?:true|false|null|nil|none|\*+|\$[{(]?[A-Z_]+[})]?|<[\w -]+>|\[redacted.*|\/[a-z]+\/[\w./-]+)$/i;
const OBJECT_NAME = /^(?![\da-f]{24,}$)[a-z\d][a-z\d./:-]*$/;

/** Whether a value is a credential, by the name that it goes under. */
export function isCredential(name: string, value: string): boolean {
  if (!ANY_NAME.test(name) || value === '' || NO_SECRET.test(value)) return false;
  if (SURE_NAME.test(name) || /(?:SECRET|TOKEN)$/.test(name)) return true;
  if (!LIKELY_NAME.test(name) || value.length < 8 || /\s/.test(value)) return false;
  return /token$/i.test(name) || !OBJECT_NAME.test(value);
}

/** Masks `password=…`, `"token": "…"`, `--client-secret …` and the like. */
export function maskNamedValues(original: string): string {
  const text = /login|sshpass|curl|mysql|-stdin|ookie/.test(original)
    ? original.replace(LOGIN_FLAG, `$1${MASK}`).replace(COOKIES, `$1${MASK}`)
    : original;
  let masked = '';
  let done = 0;
  PAIR.lastIndex = 0;
  for (let pair; (pair = PAIR.exec(text));) {
    const { name = '', link = '', quoted, bare = '' } = pair.groups!;
    const end = PAIR.lastIndex;
    const start = end - (quoted ?? bare).length;
    const value = quoted ?? bare.replace(/(?<![,;)}\]])[,;)}\]]+$/, '');
    const before = text.slice(Math.max(0, pair.index - 60), pair.index);
    const endsLine = /^\s*$|^[\r\n]/.test(text.slice(end, end + 2));
    if (
      isCredential(name, value) &&
      isAssigned(before, link, value, quoted !== undefined, endsLine)
    ) {
      masked += text.slice(done, start) + MASK;
      done = start + value.length;
    } else if (value.length < 200) {
      // What was taken for a value may hold a pair of its own.
      PAIR.lastIndex = start;
    }
  }
  return masked + text.slice(done);
}

/** Tells `password: hunter2` from `failed to read password: permission denied`. */
function isAssigned(
  before: string,
  link: string,
  value: string,
  isQuoted: boolean,
  endsLine: boolean,
): boolean {
  // The next word of a command, or the next item of its list of arguments.
  if (/^(?: +|\\*", ?)$/.test(link))
    return /(?:^|[\s"])--[\w-]*$/.test(before) && !value.startsWith('-');
  if (isQuoted || !link.startsWith(':')) return true;
  const opensLine = /(?:^|\n)[\s-]*[\w.-]*$/.test(before);
  if (endsLine && opensLine) return true;
  return /^[A-Za-z]+[.:…]?$/.test(value)
    ? endsLine && /^[a-z]{6,}$/.test(value) && !/ed$/.test(value)
    : /\d|[!@#$%^*+]/.test(value);
}
