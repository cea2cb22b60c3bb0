import type { FormatInput, Sink } from '../../format';
import { type Item, type ItemListener, MAX_STRAY_LINES, type Splitter, type Syntax } from './items';
import { JsonSplitter } from './json-splitter';
import { parseYaml } from './yaml';
import { YamlSplitter } from './yaml-splitter';

export type { Item, Syntax } from './items';

export function splitterFor(syntax: Syntax, listener: ItemListener): Splitter {
  return syntax === 'json' ? new JsonSplitter(listener) : new YamlSplitter(listener);
}

/** Streams a file's items. Those that `onItem` cannot parse are skipped and counted. */
export async function readItems(
  input: FormatInput,
  syntax: Syntax,
  sink: Sink,
  onItem: (item: Item) => void,
  listOpening?: (text: string) => void,
): Promise<void> {
  let strays = 0;
  const splitter = splitterFor(syntax, {
    item(item) {
      try {
        onItem(item);
      } catch (error) {
        if (!(error instanceof UnreadableItem)) throw error;
        sink.skipLine(item.line, error.message);
      }
    },
    listOpening,
    lost: (line, cause) => sink.skipLine(line, cause),
    stray(line) {
      if (++strays > MAX_STRAY_LINES) sink.skipLine(line, `not ${syntax.toUpperCase()}`);
    },
  });
  try {
    for await (const block of syntax === 'json' ? input.chunks() : input.lines()) {
      splitter.write(block.bytes, block.offset);
    }
  } finally {
    splitter.end();
  }
}

class UnreadableItem extends Error {}

export function parseItem({ syntax, text }: Pick<Item, 'syntax' | 'text'>): unknown {
  try {
    if (syntax === 'json') return JSON.parse(text);
    const data = parseYaml(text);
    return Array.isArray(data) ? data[0] : data;
  } catch (error) {
    // A parser's own message quotes the text, which may be a secret.
    const cause = error instanceof RangeError ? error.message : `not valid ${syntax.toUpperCase()}`;
    throw new UnreadableItem(`an item cannot be read: ${cause}`);
  }
}

/** Undefined when it cannot be parsed. */
export function tryParseItem(item: Pick<Item, 'syntax' | 'text'>): unknown {
  try {
    return parseItem(item);
  } catch {
    return undefined;
  }
}
