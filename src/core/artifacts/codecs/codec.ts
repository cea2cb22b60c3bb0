import type { Problem } from '../../model/files';
import type { Limits } from '../limits';

/** Bytes that can be read from their start more than once. A chunk is never reused. */
export interface ByteSource {
  /** Of the stretch on disk behind it: a hint for sizing buffers. */
  storedBytes: number;
  open(): AsyncIterable<Buffer>;
}

/** Says in a sentence what is damaged. */
export type Report = (message: string, kind?: Problem['kind']) => void;

export interface DecodeContext {
  limits: Limits;
  report: Report;
}

/** Yields all that can be decoded. Damage is reported, never thrown. */
export type Decoder = (source: ByteSource, context: DecodeContext) => AsyncIterable<Buffer>;

/** How a stream's data ended. */
export type Ending = 'whole' | 'cut' | 'corrupt';

export function reportEnding(ending: Ending, format: string, report: Report): void {
  if (ending === 'cut') {
    report(`The ${format} data is cut short. What came before the cut was read.`, 'cut');
  } else if (ending === 'corrupt') {
    report(
      `The ${format} data is damaged. What came before the damage was read, and its last lines may be wrong.`,
    );
  }
}

export function failedChecksum(format: string): string {
  return `The ${format} checksum does not match. Everything was read, but some of it may be wrong.`;
}

export function trailingBytes(format: string): string {
  return `Bytes after the end of the ${format} data were ignored.`;
}
