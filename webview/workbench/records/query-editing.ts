import { term } from '../../../src/core/model/query-text';
import type { TimeRange } from '../../../src/core/model/records';
import { parseInstant } from '../../../src/core/model/time';

export interface Token {
  text: string;
  start: number;
  end: number;
  /** How many parentheses are open around it. */
  depth: number;
}

// A phrase or an expression may hold spaces and parentheses, and may not be closed yet.
const TOKEN = /[()]|-?\/(?:\\.?|[^/\\])*\/?|(?:"(?:\\.?|[^"\\])*"?|[^\s()"])+/g;

/** Splits a query as it is typed. It is for editing only: the engine decides what is valid. */
export function splitQuery(query: string): Token[] {
  let depth = 0;
  return [...query.matchAll(TOKEN)].map(({ 0: text, index: start }) => {
    if (text === ')') depth--;
    const token = { text, start, end: start + text.length, depth };
    if (text === '(') depth++;
    return token;
  });
}

export type Filter = 'include' | 'exclude';

/** Whether the query as a whole asks for this value, or against it. */
export function filterOn(query: string, field: string, value: string): Filter | null {
  const terms = conjunction(query).map(({ text }) => text);
  if (terms.includes(term(field, value))) return 'include';
  return terms.includes(`-${term(field, value)}`) ? 'exclude' : null;
}

/** Adds the filter, replaces its opposite, or takes it out if it is there already. */
export function toggleFilter(query: string, field: string, value: string, filter: Filter): string {
  const included = term(field, value);
  const wanted = filter === 'include' ? included : `-${included}`;
  const present = conjunction(query).find(
    ({ text }) => text === included || text === `-${included}`,
  );
  const parts = present
    ? [
        query.slice(0, present.start),
        present.text === wanted ? '' : wanted,
        query.slice(present.end),
      ]
    : [splitQuery(query).some(isOuterOr) ? `(${query.trim()})` : query, wanted];
  return parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join(' ');
}

/** The period to which `after:` and `before:` confine the whole query, if it has both. */
export function periodOfQuery(query: string): TimeRange | undefined {
  const [from, to] = ['after:', 'before:'].map((field) => {
    const found = conjunction(query).find(({ text }) => text.startsWith(field));
    return found && parseInstant(found.text.slice(field.length));
  });
  return from != null && to != null && from < to ? { from, to } : undefined;
}

function isOuterOr({ text, depth }: Token): boolean {
  return text === 'OR' && depth === 0;
}

/** The terms that every match must meet. */
function conjunction(query: string): Token[] {
  const tokens = splitQuery(query);
  return tokens.some(isOuterOr) ? [] : tokens.filter(({ depth }) => depth === 0);
}

/** What is being typed: a field's name (`field` is null) or its value. A choice replaces the span. */
export interface Typing {
  field: string | null;
  part: string;
  start: number;
  end: number;
}

/** Null inside a phrase or an expression, where there is nothing to complete. */
export function typingAt(query: string, caret: number): Typing | null {
  const token = splitQuery(query).find(
    ({ text, start, end }) => start < caret && caret <= end && text !== '(' && text !== ')',
  );
  if (!token) return { field: null, part: '', start: caret, end: caret };
  const start = token.start + (token.text.startsWith('-') ? 1 : 0);
  const typed = query.slice(start, caret);
  const [, field, value] = /^([a-z]*)(?::"?(.*?)"?)?$/is.exec(typed) ?? [];
  if (field === undefined) return null;
  return value === undefined
    ? { field: null, part: field, start, end: token.end }
    : { field: field.toLowerCase(), part: value, start, end: token.end };
}
