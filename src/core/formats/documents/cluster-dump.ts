import type { Block } from '../../artifacts/artifact';
import type { Format, FormatInput, Head, Sink } from '../format';
import { decodeLog } from '../log/decode';
import type { PhysicalLine } from '../log/lines';
import { readLog } from '../log/read';
import { hasText, skipSpaces, SPACE } from '../log/scan/bytes';
import { decodeEvent, type KubeEvent, writeEvent } from './events';
import { ObjectReader } from './object-reader';
import { type Item, splitterFor, tryParseItem } from './syntax';

const FIRST_LIST = /^\{\s+"kind": "NodeList"/m;
const NODES_ALONE = /nodes\.json$/i;
const STORED_EVENT = /^\{"(?:type|reason|message)":.*"involvedObject":\{/;

function isDump({ path, text, complete }: Head): boolean {
  if (!FIRST_LIST.test(text.slice(0, 2000))) return false;
  return text.includes('==== START logs for container') || !(complete || NODES_ALONE.test(path));
}

/** Puts events in place of the lines of each EventList, so that records stay in line order. */
class EventLists {
  /** The splitter runs a block ahead of the lines. */
  private ahead: { event: KubeEvent; item: Item }[] = [];
  private firstLine: number | null = null;

  constructor(private readonly sink: Sink) {}

  add(event: KubeEvent, item: Item): void {
    this.ahead.push({ event, item });
  }

  takes({ bytes, start, number }: PhysicalLine): boolean {
    if (bytes[start] !== SPACE) this.close(number);
    else if (hasText(bytes, skipSpaces(bytes, start), '"kind": "EventList"')) {
      this.firstLine ??= number;
    }
    return this.firstLine !== null;
  }

  close(lastLine: number): void {
    const { firstLine, sink } = this;
    if (firstLine === null) return;
    for (const { event, item } of this.ahead) {
      if (item.line > firstLine && item.line < lastLine) {
        writeEvent(sink.records('event'), event, item);
      }
    }
    sink.records('log');
    this.ahead = this.ahead.filter(({ item }) => item.line >= lastLine);
    this.firstLine = null;
  }
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const lists = new EventLists(sink);
  const objects = new ObjectReader(input.head, sink);
  const splitter = splitterFor('json', {
    item(item) {
      const event = objects.read(item, tryParseItem);
      if (event) lists.add(event, item);
    },
    listOpening: (text) => objects.openList(text),
    lost() {},
  });
  async function* lines(): AsyncIterable<Block> {
    for await (const block of input.lines()) {
      splitter.write(block.bytes, block.offset);
      yield block;
    }
  }
  try {
    await readLog({ head: input.head, lines, chunks: lines }, sink, (line) => lists.takes(line));
  } finally {
    lists.close(Infinity);
  }
}

/** `kubectl cluster-info dump` sent to one file: lists, with container logs between them. */
export const clusterDumpFormat: Format = {
  name: 'log',
  id: 'cluster-dump',
  recognises: isDump,
  read,
  decode: (text) => (STORED_EVENT.test(text) ? decodeEvent : decodeLog)(text),
};
