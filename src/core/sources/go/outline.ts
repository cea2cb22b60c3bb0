import { FileCache } from '../checkout';
import { stringValue } from './syntax';

/** What a quick look at a Go file's text shows, to decide whether it is worth parsing. */
export interface GoOutline {
  /** Functions named like tests; a method's name opens with a dot. */
  testFunctions: string[];
  /** Strings that could be part of a spec's or a scenario's name. */
  titles: string[];
}

const STRING = String.raw`"(?:[^"\\\n]|\\.){1,400}"|\x60[^\x60]{1,400}\x60`;
const STRINGS = new RegExp(STRING, 'g');
const TEST_FUNCTION = /^func (\([^)\n]{1,100}\) )?((?:Test|Fuzz|Example|Benchmark)\w*)\(/gm;
const CONSTANT = new RegExp(
  String.raw`^(?:const |var |\t)(\w+)(?: +string)? += (${STRING})\s*(?://.*)?$`,
  'gm',
);
const DECLARES_SPECS = /(?:It|Specify|Entry|Describe\w{0,20})\(|Scenario\{/;
const TITLE =
  /(?:(?:It|Specify|Entry|Describe\w{0,20}|When)\(|Context\((?=["`]))(?=([^]{0,400}))|\b[nN]ame:(?=(.*))/g;

export const goOutlines = new FileCache((text): GoOutline => {
  // A slice of a string keeps the whole file's text alive; a clone does not.
  return structuredClone({
    testFunctions: Array.from(text.matchAll(TEST_FUNCTION), ([, receiver, name = '']) =>
      receiver ? `.${name}` : name,
    ),
    titles: DECLARES_SPECS.test(text) ? titlesIn(text) : [],
  });
});

function titlesIn(text: string): string[] {
  const hasScenarios = text.includes('Scenario{');
  const constants = new Map(stringConstantsIn(text));
  const titles = new Set<string>();
  for (const [, call, field] of text.matchAll(TITLE)) {
    const head = call?.split('func(', 1)[0] ?? (hasScenarios ? (field ?? '') : '');
    const literals = Array.from(head.matchAll(STRINGS), ([literal]) => stringValue(literal));
    const constant = constants.get(/^\w+/.exec(head)?.[0] ?? '') ?? '';
    for (const literal of [constant, ...literals.slice(0, 3)]) {
      for (const piece of literal.split(/%[-+# \d.[\]]*[a-zA-Z%]|\[[^[\]]*\]/)) {
        if (piece.trim().length >= 3) titles.add(piece.trim().replace(/\s+/g, ' '));
      }
    }
  }
  return [...titles];
}

export function stringConstantsIn(text: string): [name: string, value: string][] {
  return Array.from(text.matchAll(CONSTANT), ([, name = '', literal = '']) => [
    name,
    stringValue(literal),
  ]);
}
