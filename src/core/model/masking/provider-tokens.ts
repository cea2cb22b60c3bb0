import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { spansAfterLead, type Span } from './mask';

/** The others need a whole file, mark more than the secret, or let a comment turn the search off. */
const UNUSED = /-(?:gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
const LONG_WORD = /(?<![\w.+/=-])[\w.+/=-]{20,}/g;
/** A token has a long unbroken part. Names, paths and UIDs have not, and are spared the search. */
const UNBROKEN = /(?<![A-Za-z\d])(?![A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*\b)[A-Za-z\d]{12}/;

/** A provider's prefix ends in `_`, or is followed by capitals. A digest or a pod's name has neither. */
const PREFIXED = /[_A-Z]|dapi|x(?:ox.|app)-|glpat|sk-|hv[sbr]\./;

type Scan = (source: { content: string; ext: string }) => void;

let found: [start: number, end: number][] = [];
let scans: Scan[] | undefined;

/** The token formats that secretlint knows. Its engine is asynchronous, so its rules are called directly. */
export function findProviderTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const { start: index, end } of spansAfterLead(text, LONG_WORD)) {
    const word = text.slice(index, end);
    if (!PREFIXED.test(word) || !UNBROKEN.test(word)) continue;
    found = [];
    for (const scan of (scans ??= createScans())) scan({ content: word, ext: '' });
    for (const [start, end] of found) spans.push({ start: index + start, end: index + end });
  }
  return spans;
}

function createScans(): Scan[] {
  const context = {
    createTranslator: () => () => '',
    report: ({ range }: { range: [number, number] }) => found.push(range),
  };
  return rules
    .filter(({ meta }) => !UNUSED.test(meta.id))
    .map((rule) => (rule.create(context as never, {}) as unknown as { file: Scan }).file);
}
