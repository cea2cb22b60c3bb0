import type { Block } from '../../artifacts/artifact';
import type { Format, FormatInput, Head, Sink } from '../format';
import { decodeLog } from '../log/decode';
import { readLog } from '../log/read';
import { parseItemObject } from './resources';
import { splitterFor } from './syntax';

const FIRST_LIST = /^\{\s+"kind": "NodeList"/m;
const NODES_ALONE = /nodes\.json$/i;

function isDump({ path, text, complete }: Head): boolean {
  if (!FIRST_LIST.test(text.slice(0, 2000))) return false;
  return text.includes('==== START logs for container') || !(complete || NODES_ALONE.test(path));
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const splitter = splitterFor('json', {
    item(item) {
      const object = parseItemObject(item)?.object;
      if (object) sink.document({ name: object.kind }, item.line, object);
    },
    lost() {},
  });
  async function* tapped(blocks: AsyncIterable<Block>): AsyncIterable<Block> {
    for await (const block of blocks) {
      splitter.write(block.bytes, block.offset);
      yield block;
    }
  }
  const { head } = input;
  await readLog(
    { head, lines: () => tapped(input.lines()), chunks: () => tapped(input.chunks()) },
    sink,
  );
}

/**
 * `kubectl cluster-info dump` sent to one file: lists, with container logs between them. A file
 * holds one kind of record, so it is a log, in which its Events are text; its objects are kept.
 */
export const clusterDumpFormat: Format = {
  name: 'log',
  id: 'cluster-dump',
  recognises: isDump,
  read,
  decode: decodeLog,
};
