import { sum } from '../collections';
import { MASK } from './mask';

/** A token that was shortened ends in an ellipsis, and is masked however little of it is left. */
const KNOWN_TOKEN = new RegExp(
  String.raw`(?:\b|(?<=\\[nt]|%\w\w))(?:` +
    [
      String.raw`eyJ(?:hbGc|0eXA|raWQ)[\w.-]*`,
      String.raw`eyJ[\w-]{8,400}\.eyJ[\w.-]*`,
      String.raw`A[KS]IA(?:[A-Z\d]{16}\b|[A-Z\d]+(?=…))`,
      String.raw`(?:AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|hvs\.|sha256~)(?:[\w-]{16}[\w.-]*|[\w-]+(?=…))`,
      // A client secret of Microsoft Entra.
      String.raw`[\w~.-]{3}\dQ~(?:[\w~.-]{30,}|[\w~.-]+(?=…))`,
    ].join('|') +
    ')',
  'g',
);
/** Kubernetes names an event `OBJECT.TIME`, with 16 hex digits of time: that is no token. */
const BOOTSTRAP_TOKEN =
  /(?<![\w./-])[a-z\d]{6}\.(?!1[\da-f]{15})(?=[a-z]{0,15}\d)[a-z\d]{16}(?![\w-]|\.\w)/g;
const AUTHORIZATION = /\b((?:bearer|basic|authorization: token)(?: +|%20))([\w.~+/=-]+)/gi;
const URL_PASSWORD =
  /(:\/\/[^\s:/@"'[]{0,200}:)(?:[^\s/"']{1,300}(?=@)|(?!\d+…)[^\s/"'…]{1,300}(?=…))/g;
const URL_SIGNATURE = /((?:[?&;]|\\u0026)(?:sig|(?:x-(?:amz|goog)-)?signature)=)[\w%+/=.-]+/gi;
const WEBHOOK = /(:\/\/hooks\.slack\.com\/[a-z]{1,20}\/)[\w/]+/g;

const KEY_BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const CUT_KEY_BODY = /(?:(?:\s|\\{1,4}[nr]){0,40}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=…|$)))*/y;
const BASE64_RUN = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{20,}={0,2}/g;
/** A line of a PEM body has 64 characters or more; a SHA-256 digest has 44. */
const KEY_LINE_LENGTH = 60;
/** Random base64 has about 15% of its characters in runs of three small letters; a name has most. */
const MOST_IN_WORDS = 0.45;

/** Most text holds none of these, and one search for them is far cheaper than the patterns above. */
const CLUE =
  /eyJ|A[KS]IA|AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox|k_live_|hvs\.|~|[Bb](?:earer|asic)|BEARER|: [Tt]oken |[Ss]ig(?:nature)?=|:\/\/|\.[a-z\d]{16}|PRIVATE KEY/;

/** Masks the credentials that their own shape gives away. */
export function maskTokens(original: string): string {
  const text = CLUE.test(original)
    ? maskPrivateKeys(original)
        .replace(KNOWN_TOKEN, MASK)
        .replace(AUTHORIZATION, maskAuthorization)
        .replace(URL_PASSWORD, `$1${MASK}`)
        .replace(URL_SIGNATURE, `$1${MASK}`)
        .replace(WEBHOOK, `$1${MASK}`)
        .replace(BOOTSTRAP_TOKEN, MASK)
    : original;
  const mayHoldKey = text.length >= KEY_LINE_LENGTH || text.includes('…');
  return mayHoldKey ? text.replace(BASE64_RUN, maskRandomRun) : text;
}

function maskAuthorization(
  whole: string,
  lead: string,
  value: string,
  at: number,
  text: string,
): string {
  const inHeader = /authorization\W{0,6}$/i.test(text.slice(Math.max(0, at - 20), at));
  const isOpaque =
    value.length >= 8 && (/[\d+_]/.test(value) || /\w=+$/.test(value) || value.length >= 20);
  return inHeader || isOpaque ? lead + MASK : whole;
}

function maskRandomRun(run: string, at: number, text: string): string {
  const isLong = run.length >= KEY_LINE_LENGTH || text[at + run.length] === '…';
  if (!isLong || !looksRandom(run)) return run;
  // The `n` of an escaped line break belongs to its backslash.
  const escape = text[at - 1] === '\\' ? /^(?:u[\da-f]{4}|[nrt/])?/.exec(run)![0] : '';
  return escape + MASK;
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
  // Hex is in one case only, and a row of progress marks has few different characters.
  if (!/[g-z]/.test(run) || !/[G-Z]/.test(run) || new Set(run).size < 12) return false;
  const inWords = sum((run.match(/[a-z]{3,}/g) ?? []).map((word) => word.length));
  return inWords / run.length < (/\d/.test(run) ? MOST_IN_WORDS : MOST_IN_WORDS / 2);
}
