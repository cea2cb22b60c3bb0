import { TextDecoder } from 'node:util';
import { markedEncoding } from '../../model/text';
import type { ByteSource } from './codec';
import { Cursor } from './cursor';

/** To UTF-8, which is all that the readers know. */
export async function* decodeUtf16(source: ByteSource): AsyncGenerator<Buffer> {
  const cursor = new Cursor(source.open());
  try {
    await cursor.skipNuls();
    const decoder = new TextDecoder(markedEncoding(await cursor.peek(2)));
    for (let bytes; (bytes = await cursor.peek()).length > 0; cursor.advance(bytes.length)) {
      yield Buffer.from(decoder.decode(bytes, { stream: true }));
    }
  } finally {
    await cursor.close();
  }
}
