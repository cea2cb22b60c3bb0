import { closeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { formatBytes } from '../model/text';
import { spend, type Allowance } from './allowance';
import type { Artifact, Codec } from './artifact';
import { decodeBzip2 } from './codecs/bzip2';
import { decodeCarriageReturns } from './codecs/carriage-returns';
import {
  failedChecksum,
  type ByteSource,
  type DecodeContext,
  type Decoder,
  type Report,
} from './codecs/codec';
import { decodeGzip } from './codecs/gzip';
import { decodeDeflate } from './codecs/inflate';
import { decodeUtf16 } from './codecs/utf16';
import { decodeXz } from './codecs/xz';
import { decodeZstd } from './codecs/zstd';
import { openToRead, readAt } from './disk';
import { expansionLimit, resolveLimits, type LimitOptions } from './limits';
import { pace } from './pace';

const DECODERS: Record<Codec, Decoder> = {
  gzip: decodeGzip,
  deflate: decodeDeflate,
  xz: decodeXz,
  zstd: decodeZstd,
  bzip2: decodeBzip2,
  'utf-16': decodeUtf16,
  cr: decodeCarriageReturns,
};

/** Reads start small, since sniffing wants only the first bytes. */
const READ_BYTES = { first: 32 * 1024, most: 1 << 20 };

export const SHRUNK = 'The file became shorter while it was being read.';

export interface DecodeOptions extends LimitOptions {
  signal?: AbortSignal | undefined;
  /** For a member of an archive. */
  allowance?: Allowance | undefined;
  onProblem?: Report;
  /** How far the file on disk has been read. */
  onRead?(position: number): void;
}

/**
 * Every decodable byte from offset 0, in chunks that are never reused. Only the first damage is
 * reported, at the end: what follows is mostly its echo in the inner layers.
 */
export async function* decode(artifact: Artifact, options: DecodeOptions): AsyncGenerator<Buffer> {
  let damage: Parameters<Report> | undefined;
  const context: DecodeContext = {
    limits: resolveLimits(options),
    report: (...problem) => (damage ??= problem),
  };
  const storedBytes = artifact.end - artifact.start;
  const layers = artifact.codecs.map((codec) => bounded(DECODERS[codec], options));
  if (artifact.crc32 !== undefined) {
    layers.splice(artifact.codecs[0] === 'deflate' ? 1 : 0, 0, verifying(artifact.crc32));
  }
  const decoded = layers.reduce<ByteSource>(
    (source, layer) => ({ storedBytes, open: () => layer(source, context) }),
    { storedBytes, open: () => readStretch(artifact, options, context) },
  );
  yield* decoded.open();
  if (damage) options.onProblem?.(...damage);
}

/** Compares a stretch that is read in place with the checksum that its archive gives. */
export async function verifyStretch(artifact: Artifact, options: DecodeOptions): Promise<void> {
  if (artifact.crc32 === undefined) return;
  const chunks = decode(artifact, options);
  while (!(await chunks.next()).done);
}

async function* readStretch(
  { diskPath, start, end }: Artifact,
  options: DecodeOptions,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const descriptor = openToRead(diskPath);
  try {
    let size = READ_BYTES.first;
    for (let position = start; position < end; size = Math.min(READ_BYTES.most, size * 2)) {
      await pace(options.signal);
      const chunk = readAt(descriptor, position, Math.min(size, end - position));
      if (chunk.length === 0) return report(SHRUNK);
      position += chunk.length;
      options.onRead?.(position);
      yield chunk;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Every layer is bounded, since a bomb may be padding that the next layer swallows. */
function bounded(decoder: Decoder, { signal, allowance }: DecodeOptions): Decoder {
  return async function* (source, context) {
    const limit = expansionLimit(source.storedBytes, context.limits);
    let room = limit;
    for await (const chunk of decoder(source, context)) {
      if (chunk.length > room) {
        yield chunk.subarray(0, room);
        return context.report(expandsTooFar(limit));
      }
      if (allowance && !spend(allowance, chunk.length)) {
        return context.report(expandTooFarTogether(allowance.limit));
      }
      room -= chunk.length;
      if (chunk.length > 0) yield chunk;
      await pace(signal);
    }
  };
}

export function expandsTooFar(limit: number): string {
  return `It expands to more than ${formatBytes(limit)}, the limit for a file of its size. The rest was not read.`;
}

function expandTooFarTogether(limit: number): string {
  return `The files in its archive expand to more than ${formatBytes(limit)}, the limit for an archive of that size. The rest was not read.`;
}

function verifying(expected: number): Decoder {
  return async function* (source, { report }) {
    let checksum = 0;
    for await (const chunk of source.open()) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== expected) report(failedChecksum('zip'));
  };
}
