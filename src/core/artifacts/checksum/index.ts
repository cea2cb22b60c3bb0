import { crc32 as zlibCrc32 } from 'node:zlib';
import { growTo, instantiate, type Assembly } from '../../model/assets';

type Folder = { piece: Buffer; fold(length: number): number };

/** Folding leaves 5 KB for zlib, so it gains little on less than this. */
const FOLDED_FROM_BYTES = 16 << 10;
/** As a start value, it leaves zlib's register empty. */
const ALL_ONES = 0xffff_ffff;

let folder: Folder | undefined;

/** What `zlib.crc32` gives, in a third of the time. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  let crc = previous;
  let done = 0;
  while (bytes.length - done >= FOLDED_FROM_BYTES) {
    const { piece, fold } = (folder ??= createFolder());
    const length = Math.min(piece.length, bytes.length - done);
    piece.set(bytes.subarray(done, (done += length)));
    piece.writeInt32LE(piece.readInt32LE() ^ ~crc);
    crc = zlibCrc32(piece.subarray(fold(length), length), ALL_ONES);
  }
  // Node gives 0 for some empty buffers, whatever the start value.
  return done < bytes.length ? zlibCrc32(bytes.subarray(done), crc) : crc;
}

function createFolder(): Folder {
  const assembly = instantiate('checksum') as Assembly & Pick<Folder, 'fold'>;
  const [start, length] = [assembly.PIECE!.value, assembly.PIECE_BYTES!.value];
  growTo(assembly, start + length);
  return { piece: Buffer.from(assembly.memory.buffer, start, length), fold: assembly.fold };
}
