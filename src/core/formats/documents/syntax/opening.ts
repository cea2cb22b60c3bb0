import type { Head } from '../../format';
import type { Syntax } from './items';
import { JsonSplitter } from './json-splitter';

/** How a file that is one or more whole documents begins. */
export interface Opening {
  syntax: Syntax;
  /** The head from the first line of data. */
  text: string;
}

/** Prompts, titles and warnings that people save along with the data. More make it a log. */
const MAX_STRAY_LINES = 8;
const JSON_START = /\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{"\]]|$))/y;
const YAML_START = /---|(?:- +)?[a-z][A-Za-z0-9]*:(?:\s|$)/y;
const NOT_YAML_LINE = /\n(?![\s#]|-[\s-]|\.\.\.|[a-z][A-Za-z0-9]*:\s|[^\n]*$)/g;
const TIME_OF_DAY = /\d\d:\d\d:\d\d/;

const openings = new WeakMap<Head, Opening | null>();

/** Null for anything else, such as a console log that prints a document among other things. */
export function openingOf(head: Head): Opening | null {
  let opening = openings.get(head);
  if (opening === undefined) openings.set(head, (opening = findOpening(head)));
  return opening;
}

function findOpening(head: Head): Opening | null {
  const { text } = head;
  let strays = 0;
  let timed = 0;
  // One dated line is a title or a warning; several are a log.
  for (let start = 0; start < text.length && strays <= MAX_STRAY_LINES && timed <= 2;) {
    JSON_START.lastIndex = YAML_START.lastIndex = start;
    if (JSON_START.test(text)) {
      return jsonStrays(head) > MAX_STRAY_LINES
        ? null
        : { syntax: 'json', text: text.slice(start) };
    }
    if (YAML_START.test(text)) {
      const rest = text.slice(start);
      strays += rest.match(NOT_YAML_LINE)?.length ?? 0;
      return strays > MAX_STRAY_LINES ? null : { syntax: 'yaml', text: rest };
    }
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    if (line !== '' && !line.startsWith('#')) strays++;
    if (TIME_OF_DAY.test(line)) timed++;
    start = end;
    while (text[start] === '\n' || text[start] === '\r') start++;
  }
  return null;
}

function jsonStrays(head: Head): number {
  let strays = 0;
  new JsonSplitter({ item() {}, lost() {}, stray: () => strays++ }).write(head.bytes, 0);
  return strays;
}

/** The text of the JSON items that end within the head. */
export function jsonItemsIn(head: Head): string[] {
  const texts: string[] = [];
  if (openingOf(head)?.syntax === 'json') {
    new JsonSplitter({ item: ({ text }) => texts.push(text), lost() {} }).write(head.bytes, 0);
  }
  return texts;
}
