import { MASK } from './mask';

/** A token that was shortened ends in an ellipsis, and is masked however little of it is left. */
const KNOWN_TOKEN = new RegExp(
  String.raw`(?:\b|(?<=\\[nt]|%\w\w))(?:` +
    [
      String.raw`eyJ(?:hbGc|0eXA|raWQ)[\w.-]*`,
      String.raw`eyJ[\w-]{8,400}\.eyJ[\w.-]*`,
      String.raw`A[KS]IA(?:[A-Z\d]{16}\b|[A-Z\d]+(?=…))`,
      String.raw`(?:AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|sha256~)(?:[\w-]{16}[\w.-]*|[\w-]+(?=…))`,
      // A client secret of Microsoft Entra.
      String.raw`[\w~.-]{3}\dQ~(?:[\w~.-]{30,}|[\w~.-]+(?=…))`,
    ].join('|') +
    ')',
  'g',
);
/** Kubernetes names an event `OBJECT.TIME`, with 16 hex digits of time: that is no token. */
const BOOTSTRAP_TOKEN =
  /(?<![\w./-])[a-z\d]{6}\.(?!1[\da-f]{15})(?=[a-z]{0,15}\d)[a-z\d]{16}(?![\w-]|\.\w)/g;
const AUTHORIZATION = /\b(bearer|basic|authorization: token)( +|%20)([\w.~+/=-]+)/gi;
const PROSE = /^(?:[A-Z]?[a-z]+(?:[-/][a-z]+)*[.=]?|[A-Z]+)$/;
const URL_PASSWORD =
  /(:\/\/[^\s:/@"'[]{0,200}:)(?:[^\s/"']{1,300}(?=@)|(?!\d+…)[^\s/"'…]{1,300}(?=…))/g;
const URL_SIGNATURE = /((?:[?&;]|\\u0026)(?:sig|(?:x-(?:amz|goog)-)?signature)=)[\w%+/=.-]+/gi;

const KEY_BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const CUT_KEY_BODY = /(?:(?:\s|\\{1,4}[nr]){0,40}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=…|$)))*/y;
const BASE64_RUN = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{20,}={0,2}/g;
/** A line of a PEM body has 64 characters or more; a SHA-256 digest has 44. */
const KEY_LINE_LENGTH = 60;
/** Random base64 changes between capitals, small letters and digits at 64% of places; names at about 35%. */
const RANDOM_CHANGE_RATE = 0.45;

/** Masks the credentials that their own shape gives away. */
export function maskTokens(original: string): string {
  let text = original.includes('PRIVATE KEY') ? maskPrivateKeys(original) : original;
  text = text
    .replace(KNOWN_TOKEN, MASK)
    .replace(
      AUTHORIZATION,
      (whole, scheme: string, gap: string, value: string, at: number, all: string) => {
        const inHeader = /authorization\W{0,6}$/i.test(all.slice(Math.max(0, at - 20), at));
        const isToken = inHeader || (value.length >= 8 && !PROSE.test(value));
        return isToken ? scheme + gap + MASK : whole;
      },
    );
  if (text.length < 20) return text;
  if (text.includes('://')) text = text.replace(URL_PASSWORD, `$1${MASK}`);
  return text
    .replace(URL_SIGNATURE, `$1${MASK}`)
    .replace(BOOTSTRAP_TOKEN, MASK)
    .replace(BASE64_RUN, (run, at: number, all: string) => {
      const isLong = run.length >= KEY_LINE_LENGTH || all[at + run.length] === '…';
      return isLong && looksRandom(run) ? MASK : run;
    });
}

function maskPrivateKeys(text: string): string {
  const lastEnd = text.lastIndexOf('-----END ');
  let masked = '';
  let done = 0;
  for (const begin of text.matchAll(KEY_BEGIN)) {
    const body = begin.index + begin[0].length;
    if (body <= done) continue;
    CUT_KEY_BODY.lastIndex = body;
    const end =
      lastEnd >= body ? text.indexOf('-----END ', body) : body + CUT_KEY_BODY.exec(text)![0].length;
    if (end === body) continue;
    masked += text.slice(done, body) + MASK;
    done = end;
  }
  return masked + text.slice(done);
}

function looksRandom(run: string): boolean {
  const classAt = (index: number): number => run.charCodeAt(index) >> 5;
  let changes = 0;
  for (let index = 1; index < run.length; index++) {
    if (classAt(index) !== classAt(index - 1)) changes++;
  }
  // Hex changes often too, but in one case only.
  const mixedCase = /[g-z]/.test(run) && /[G-Z]/.test(run);
  return mixedCase && changes / run.length >= RANDOM_CHANGE_RATE;
}
