import type { SourcePlace, TextRange } from '../../model/places';
import { parseGoDuration } from '../../model/time';
import { toPlace, type SourceFile } from '../checkout';
import { listChildren, type Language, nodeRange, type SyntaxNode } from '../parser';
import type { Located, ParsedFile, Trees } from './trees';

/** A length of time, at the place where its number is written. */
export interface Amount {
  sec: number;
  place: SourcePlace;
  /** The text for at least `sec`, in the same style. */
  rewrite(sec: number): string;
}

export interface Wait {
  /** What waits, such as `Eventually`. */
  callee: string;
  /** The argument, which may only name the amount. */
  use: SourcePlace;
  statement: TextRange;
  amount: Amount;
}

/** How one language writes waits. */
export interface Dialect {
  language: Language;
  files: RegExp;
  /** The waits whose statements touch these lines. */
  waitsIn(trees: Trees, file: ParsedFile, lines: Lines): Promise<Wait[]>;
  /** The workspace's functions that these lines call. */
  listHelpers(trees: Trees, file: ParsedFile, lines: Lines): Promise<Located[]>;
}

export type Lines = Pick<TextRange, 'line' | 'endLine'>;

/** How many constants are followed, which also ends a cycle of them. */
export const MAX_HOPS = 8;
const UNIT_FACTORS = new Set(['60', '1000', '3600']);
const SECONDS: Partial<Record<string, number>> = {
  '': 1,
  ms: 0.001,
  s: 1,
  m: 60,
  h: 3600,
  d: 86400,
};
/** How far from a cited line another call of its chain may lie. */
const CHAIN_LINES = 12;
const TIMEOUT_FLAG = /(?<![\w-])--?timeout[= ]((?:\d+[hms]){1,3})(?!\w)/g;

export function touches(a: Lines, b: Lines): boolean {
  return a.line <= b.endLine && b.line <= a.endLine;
}

export function nodesIn({ syntax }: ParsedFile, lines: Lines, ...types: string[]): SyntaxNode[] {
  const from = { row: Math.max(0, lines.line - 1 - CHAIN_LINES), column: 0 };
  const to = { row: Math.min(lines.endLine, syntax.endPosition.row) + CHAIN_LINES, column: 0 };
  const scopes = listChildren(syntax).filter((node) => touches(nodeRange(node), lines));
  return scopes
    .flatMap((scope) => scope.descendantsOfType(types, from, to))
    .filter((node) => !!node);
}

export function placeOfNode({ file, node }: Located): SourcePlace {
  return toPlace(file, nodeRange(node));
}

/** Part of one line, by its offset in the file. */
export function placeAt(
  file: SourceFile & { text: string },
  offset: number,
  length: number,
): SourcePlace {
  const before = file.text.slice(0, offset).split('\n');
  const column = (before.at(-1)?.length ?? 0) + 1;
  return toPlace(file, {
    line: before.length,
    column,
    endLine: before.length,
    endColumn: column + length,
  });
}

/** `240`, `4m` or `1m30s`. `unit` is what follows a bare number elsewhere, as in `${WAIT}m`. */
export function textAmount(text: string, place: SourcePlace, unit = ''): Amount | undefined {
  const [, number, own = ''] = /^(\d+(?:\.\d+)?)(ms|[smhd])?$/.exec(text) ?? [];
  const unitSec = SECONDS[own || unit] ?? 1;
  const sec = number ? Number(number) * unitSec : parseGoDuration(text);
  const rewrite = (wanted: number): string =>
    number ? `${Math.ceil(wanted / unitSec)}${own}` : `${Math.ceil(wanted / 60)}m`;
  return sec ? { sec, place, rewrite } : undefined;
}

/** Arithmetic that comes to `sec`. A product keeps its units: `4 * 60` becomes `10 * 60`. */
export function expressionAmount(at: Located, sec: number, spell: (sec: number) => string): Amount {
  const { text, startIndex } = at.node;
  const numbers = listFactors(at.node);
  const factor = numbers.find((number) => !UNIT_FACTORS.has(number.text)) ?? numbers[0];
  const value = readNumber(factor?.text ?? '');
  const before = factor && text.slice(0, factor.startIndex - startIndex);
  const after = factor && text.slice(factor.endIndex - startIndex);
  return {
    sec,
    place: placeOfNode(at),
    rewrite: (wanted) =>
      value ? `${before}${Math.ceil((value * wanted) / sec)}${after}` : spell(wanted),
  };
}

function listFactors(node: SyntaxNode): SyntaxNode[] {
  if (/^(?:int|float)/.test(node.type)) return [node];
  const operator = node.childForFieldName('operator')?.text ?? '*';
  return operator === '*' ? listChildren(node).flatMap(listFactors) : [];
}

export function readNumber(text: string): number {
  return Number(text.replaceAll('_', ''));
}

/** NaN, like the operands, when it is not known. */
export function calculate(operator: string | undefined, left: number, right: number): number {
  if (operator === '*') return left * right;
  if (operator === '+') return left + right;
  if (operator === '-') return left - right;
  return operator === '/' || operator === '//' ? left / right : NaN;
}

/** A loop of tries with a pause between them waits longer by trying more often. */
export function countedAmount(tries: Amount, pauseSec: number): Amount {
  const rewrite = (sec: number): string => tries.rewrite(sec / pauseSec);
  return { sec: tries.sec * pauseSec, place: tries.place, rewrite };
}

/** `--timeout=4m` in the command lines that Go and Python strings hold. */
export function flagWaits(file: ParsedFile, strings: SyntaxNode[], lines: Lines): Wait[] {
  return strings.flatMap((string) => {
    if (!string.text.includes('timeout')) return [];
    const statement = nodeRange(string.parent?.parent ?? string);
    if (!touches(statement, lines)) return [];
    return [...string.text.matchAll(TIMEOUT_FLAG)].flatMap(({ 0: flag, 1: text = '', index }) => {
      const use = placeAt(file, string.startIndex + index + flag.length - text.length, text.length);
      const amount = textAmount(text, use);
      return amount ? [{ callee: '--timeout', use, statement, amount }] : [];
    });
  });
}
