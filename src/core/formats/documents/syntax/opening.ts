import type { Head } from '../../format';
import { MAX_STRAY_LINES, type Syntax } from './items';
import { JsonSplitter } from './json-splitter';

/** How a file that is one or more whole documents begins. */
export interface Opening {
  syntax: Syntax;
  /** The head from the first line of data. */
  text: string;
  /** A line outside the data has a time of day, as a log's would. */
  isDated: boolean;
}

const JSON_START = /[ \t]*(?:\{\s*(?:["}]|$)|\[\s*(?:[{"\]]|$))/y;
const YAML_START = /---|(?:- +)?[a-z][A-Za-z0-9]*:(?:\s|$)/y;
const NOT_YAML_LINE = /\n(?![\s#]|-[\s-]|\.\.\.|[a-z][A-Za-z0-9]*:\s)[^\n]+(?=\n)/g;

const openings = new WeakMap<Head, Opening | null>();

/** Null for anything else, such as a console log that prints a document among other things. */
export function readOpening(head: Head): Opening | null {
  let opening = openings.get(head);
  if (opening === undefined) openings.set(head, (opening = findOpening(head)));
  return opening;
}

function findOpening(head: Head): Opening | null {
  const { text } = head;
  const above: string[] = [];
  for (let start = 0; start < text.length && !isLog(above);) {
    JSON_START.lastIndex = YAML_START.lastIndex = start;
    const syntax = JSON_START.test(text) ? 'json' : YAML_START.test(text) ? 'yaml' : null;
    if (syntax) {
      const rest = text.slice(start);
      const strays =
        syntax === 'json' ? jsonStrays(head) : above.concat(rest.match(NOT_YAML_LINE) ?? []);
      return isLog(strays) ? null : { syntax, text: rest, isDated: strays.some(isDated) };
    }
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    if (line !== '' && !line.startsWith('#')) above.push(line);
    start = end;
    while (text[start] === '\n' || text[start] === '\r') start++;
  }
  return null;
}

/** One dated line is a title or a warning; several are a log. */
function isLog(strays: string[]): boolean {
  return strays.length > MAX_STRAY_LINES || strays.filter(isDated).length > 2;
}

function isDated(line: string): boolean {
  return /\d\d:\d\d:\d\d/.test(line);
}

function jsonStrays(head: Head): string[] {
  const numbers: number[] = [];
  const listener = { item() {}, lost() {}, stray: (line: number) => numbers.push(line) };
  new JsonSplitter(listener).write(head.bytes, 0);
  const lines = numbers.length > 0 ? head.text.split('\n') : [];
  return numbers.map((line) => lines[line - 1] ?? '');
}

/** The text of the JSON items that end within the head. */
export function jsonItemsIn(head: Head): string[] {
  const texts: string[] = [];
  if (readOpening(head)?.syntax === 'json') {
    new JsonSplitter({ item: ({ text }) => texts.push(text), lost() {} }).write(head.bytes, 0);
  }
  return texts;
}
