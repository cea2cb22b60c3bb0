// The inner loops of xz. ../lzma2.ts is its only caller.
import { fillTables } from './crc64';
import { WINDOW } from './layout';

export { crc64 } from './crc64';
export { INPUT, PADDING, WINDOW } from './layout';
export { decodeChunk, isWhole, resetState, setProperties } from './lzma';

memory.grow((WINDOW >> 16) + 1 - memory.size());
fillTables();
