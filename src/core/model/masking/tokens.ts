import { sum } from '../collections';
import { spansAfterLead, type Span } from './mask';
import { findProviderTokens } from './provider-tokens';

/** Those that secretlint lacks, or would miss once they are shortened and end in an ellipsis. */
const KNOWN_TOKEN = new RegExp(
  String.raw`(?:\b|(?<=\\[nt]|%\w\w))(?:` +
    [
      String.raw`eyJ(?:hbGc|0eXA|raWQ)[\w.-]*`,
      String.raw`eyJ[\w-]{8,400}\.eyJ[\w.-]*`,
      String.raw`A[KS]IA(?:[A-Z\d]{16}\b|[A-Z\d]+(?=…))`,
      String.raw`(?:AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|hvs\.|sha256~|AGE-SECRET-KEY-)(?:[\w-]{16}[\w.-]*|[\w-]+(?=…))`,
      // A client secret of Microsoft Entra.
      String.raw`[\w~.-]{3}\dQ~(?:[\w~.-]{30,}|[\w~.-]+(?=…))`,
    ].join('|') +
    ')',
  'g',
);
/** Kubernetes names an event `OBJECT.TIME`, with 16 hex digits of time: that is no token. */
const BOOTSTRAP_TOKEN =
  /(?<![\w./-])[a-z\d]{6}\.(?!1[\da-f]{15})(?=[a-z]{0,15}\d)[a-z\d]{16}(?![\w-]|\.\w)/g;

const KEY_BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const CUT_KEY_BODY = /(?:(?:\s|\\{1,4}[nr]){0,40}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=…|$)))*/y;
const BASE64_RUN = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{20,}={0,2}/g;
/** A line of a PEM body has 64 characters or more; a SHA-256 digest has 44. */
const KEY_LINE_LENGTH = 60;
/** Random base64 has about 15% of its characters in runs of three small letters; a name has most. */
const MOST_IN_WORDS = 0.45;

/** Most text holds none of these, and one search for them is far cheaper than the patterns above. */
const CLUE =
  /eyJ|A[KS]IA|AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox|k_(?:live|test)_|hvs\.|AGE-S|~|\.[a-z\d]{16}|\$[\da]/;
const PASSWORD_HASH = /\$(?:2[abxy]|apr1|argon2id?|[156])\$[\w./$=,+]{20,}/g;

/** Finds the credentials that their own shape gives away. */
export function findTokens(text: string): Span[] {
  const patterns = CLUE.test(text) ? [KNOWN_TOKEN, BOOTSTRAP_TOKEN, PASSWORD_HASH] : [];
  return findProviderTokens(text).concat(
    ...patterns.map((pattern) => spansAfterLead(text, pattern)),
    text.includes('PRIVATE KEY') ? findPrivateKeys(text) : [],
    text.length >= KEY_LINE_LENGTH || text.includes('…') ? findRandomRuns(text) : [],
  );
}

function findRandomRuns(text: string): Span[] {
  return spansAfterLead(text, BASE64_RUN).flatMap(({ start, end }) => {
    const run = text.slice(start, end);
    const isLong = run.length >= KEY_LINE_LENGTH || text[end] === '…';
    if (!isLong || !looksRandom(run)) return [];
    // The `n` of an escaped line break belongs to its backslash.
    const escape = text[start - 1] === '\\' ? /^(?:u[\da-f]{4}|[nrt/])?/.exec(run)![0] : '';
    return { start: start + escape.length, end };
  });
}

function findPrivateKeys(text: string): Span[] {
  const lastEnd = text.lastIndexOf('-----END ');
  const spans: Span[] = [];
  for (const begin of text.matchAll(KEY_BEGIN)) {
    const start = begin.index + begin[0].length;
    if (start <= (spans.at(-1)?.end ?? 0)) continue;
    CUT_KEY_BODY.lastIndex = start;
    const end =
      lastEnd >= start
        ? text.indexOf('-----END ', start)
        : start + CUT_KEY_BODY.exec(text)![0].length;
    spans.push({ start, end });
  }
  return spans;
}

function looksRandom(run: string): boolean {
  // Hex is in one case only, and a row of progress marks has few different characters.
  if (!/[g-z]/.test(run) || !/[G-Z]/.test(run) || new Set(run).size < 12) return false;
  const inWords = sum((run.match(/[a-z]{3,}/g) ?? []).map((word) => word.length));
  return inWords / run.length < (/\d/.test(run) ? MOST_IN_WORDS : MOST_IN_WORDS / 2);
}
