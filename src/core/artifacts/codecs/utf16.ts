import { StringDecoder } from 'node:string_decoder';
import type { Decoder } from './codec';
import { Cursor } from './cursor';

/** To UTF-8, less any leading NULs: an odd number of them would shift every character. */
export function utf16Decoder(order: 'le' | 'be'): Decoder {
  return async function* (source) {
    const cursor = new Cursor(source.open());
    const decoder = new StringDecoder('utf16le');
    try {
      await cursor.skipNuls();
      // Big-endian text with no BOM begins with a NUL, which went with the padding.
      if (order === 'be' && (await cursor.peek())[0] !== 0xfe) {
        yield Buffer.from((await cursor.take(1)).toString('latin1'));
      }
      for (let bytes = await cursor.peek(2); bytes.length >= 2; bytes = await cursor.peek(2)) {
        const units = await cursor.take(bytes.length & ~1);
        yield Buffer.from(decoder.write(order === 'be' ? Buffer.from(units).swap16() : units));
      }
    } finally {
      await cursor.close();
    }
  };
}
