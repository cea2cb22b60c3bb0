import { QueryError, errorMessage } from '../../model/errors';
import type { Condition } from './condition';
import { TERM_FIELDS, fieldCondition, unknownFieldMessage } from './fields';

const MAX_DEPTH = 64;
const SPACE = /\s*/y;
const OR = /OR(?=[\s()]|$)/y;
const AND = /AND(?=[\s()]|$)/y;
const NOT = /-(?=[^\s)-])|NOT(?=[\s(])/y;
/** `https://…` is a word, not a field. */
const FIELD = /([A-Za-z]+):(?!\/\/)/y;
const QUOTED = /"((?:[^"\\]|\\.)*)"/sy;
const PATTERN = /\/((?:[^/\\]|\\.)+)\/(i?)(?=[\s)]|$)/y;
const WORD = /[^\s()]+/y;

/** An empty query matches everything. Throws a `QueryError` that says where it is wrong. */
export function parseQuery(text: string): Condition {
  return new Parser(text).query();
}

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  query(): Condition {
    if (['', '*'].includes(this.text.trim())) return { kind: 'all', of: [] };
    const condition = this.alternatives(0);
    if (this.at < this.text.length) this.fail('This ")" closes nothing.', this.at, this.at + 1);
    return condition;
  }

  private alternatives(depth: number): Condition {
    const of = [this.terms(depth)];
    while (this.take(OR)) of.push(this.terms(depth));
    return of.length === 1 ? of[0]! : { kind: 'any', of };
  }

  private terms(depth: number): Condition {
    const of = [this.term(depth)];
    while (!this.atEndOfTerms()) {
      this.take(AND);
      of.push(this.term(depth));
    }
    return of.length === 1 ? of[0]! : { kind: 'all', of };
  }

  private atEndOfTerms(): boolean {
    this.take(SPACE);
    OR.lastIndex = this.at;
    return this.at === this.text.length || this.text[this.at] === ')' || OR.test(this.text);
  }

  private term(depth: number): Condition {
    if (this.atEndOfTerms()) this.fail('A term is missing here.', this.at, this.at + 1);
    const start = this.at;
    if (depth > MAX_DEPTH) this.fail(`Nest at most ${MAX_DEPTH} deep.`, start, start + 1);
    if (this.take(NOT)) return { kind: 'not', of: this.term(depth + 1) };
    if (this.text[start] === '(') {
      this.at++;
      const group = this.alternatives(depth + 1);
      if (this.text[this.at++] !== ')') this.fail('This "(" is never closed.', start, start + 1);
      return group;
    }
    const field = this.take(FIELD)?.[1];
    if (field) return this.fieldTerm(field, start);
    const pattern = this.take(PATTERN);
    if (!pattern) return { kind: 'literal', text: this.quoted() ?? this.take(WORD)![0] };
    try {
      return { kind: 'pattern', pattern: new RegExp(pattern[1]!, pattern[2]) };
    } catch (error) {
      return this.fail(`${errorMessage(error)}.`, start, this.at);
    }
  }

  private fieldTerm(name: string, start: number): Condition {
    const field = name.toLowerCase();
    if (!TERM_FIELDS.includes(field)) {
      const advice = 'To search for text with a colon, quote it.';
      this.fail(`${unknownFieldMessage(name, TERM_FIELDS)} ${advice}`, start, start + name.length);
    }
    const valueStart = this.at;
    const quoted = this.quoted();
    const value = quoted ?? this.take(WORD)?.[0];
    if (value === undefined) this.fail(`"${field}:" needs a value.`, start, this.at);
    const condition = fieldCondition(field, value, quoted !== undefined);
    return typeof condition === 'string' ? this.fail(condition, valueStart, this.at) : condition;
  }

  private quoted(): string | undefined {
    if (this.text[this.at] !== '"') return undefined;
    const match = this.take(QUOTED);
    if (!match) this.fail('This quote is never closed.', this.at, this.text.length);
    return match[1]!.replace(/\\(["\\])/g, '$1');
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const match = token.exec(this.text);
    if (match) this.at = token.lastIndex;
    return match;
  }

  private fail(message: string, start: number, end: number): never {
    throw new QueryError(message, start, Math.min(end, this.text.length));
  }
}

export function faultOfQuery(query: string): QueryError | null {
  try {
    parseQuery(query);
    return null;
  } catch (error) {
    if (error instanceof QueryError) return error;
    throw error;
  }
}
