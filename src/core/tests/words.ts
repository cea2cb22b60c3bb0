import type { RunTest } from './run-test';

const WORD = /[A-Za-z\d](?:[\w.@-]*[A-Za-z\d])?/g;
/** A repository is often named after its workload, so a source path names nothing. */
const SOURCE_PATH = /\.(?:go|py|sh|java|groovy|[jt]s)(?::|$|["',)])/;
/** Rows of tables and of event dumps tell of the whole cluster, not of the test that prints them. */
const DUMP_LINE = /\S(?: {2,}|\t)\S+(?: {2,}|\t)\S| event for |^\s*(?:Name|Namespace|Node): {2,}/;
const MAX_LINE = 2000;

/** The whole words of a text. A host name or a unit also gives its parts: `web.shop.svc`, `web`, `shop`. */
export function wordsIn(text: string): Set<string> {
  const words = new Set<string>();
  for (const chunk of text.split(/\s+/)) {
    if (chunk.length > MAX_LINE || SOURCE_PATH.test(chunk)) continue;
    for (const word of chunk.match(WORD) ?? []) {
      words.add(word);
      if (word.includes('.')) for (const part of word.split('.')) words.add(part);
    }
  }
  return words;
}

/** What a test printed about its own doings. */
export function ownLines({ kind, name, output, failure }: RunTest): string[] {
  const lines = (output || (failure ?? '')).split('\n');
  // A step is often named by its command.
  return [...(kind === 'step' ? [name] : []), ...lines].filter(
    (line) => line.length <= MAX_LINE && !DUMP_LINE.test(line),
  );
}

/** Whether `words` hold this name, or a telling one that it was made from, as `db-x7k2` for `db-x7k2-data-0`. */
export function holdsStem(words: ReadonlySet<string>, name: string): boolean {
  const stems = Array.from(name.matchAll(/-/g), ({ index }) => name.slice(0, index));
  return (
    words.has(name) ||
    stems.some((stem) => /\d/.test(stem) && isDistinctive(stem) && words.has(stem))
  );
}

/** Such a name is no ordinary word, so it is a name wherever it stands. */
export function isDistinctive(name: string): boolean {
  return name.length > 3 && /[-.\d]/.test(name) && /[a-z]/i.test(name);
}
