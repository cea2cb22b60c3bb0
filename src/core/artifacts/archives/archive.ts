import { shorten } from '../../model/text';
import type { Codec } from '../artifact';
import type { Report } from '../codecs/codec';

/** An archive's bytes on disk. A compressed one is expanded only as far as it is asked for. */
export interface ArchiveBytes {
  readonly diskPath: string;
  /** Where the archive begins in that file. */
  readonly base: number;
  /** How many bytes are on disk so far. */
  readonly size: number;
  /** Brings `size` up to `end`, if the archive is that long. */
  reach(end: number): Promise<void>;
  /** Returns fewer bytes than asked for past `size`. */
  read(position: number, length: number): Buffer;
}

/** A regular file in an archive. Positions count from the archive's start. */
export interface Member {
  name: string;
  start: number;
  end: number;
  modified: number | null;
  codec?: Codec;
  crc32?: number;
  /** What the archive says that it expands to, if it is compressed. */
  expandedBytes?: number;
  /** The archive ends inside it. */
  cut?: boolean;
  /** Why it cannot be read at all. */
  refusal?: string;
}

/** Yields each member once its bytes are on disk, and reports damage to the archive itself. */
export type ArchiveReader = (archive: ArchiveBytes, report: Report) => AsyncIterable<Member>;

/** The end of a long name says most. `name` is null before the first member. */
export function describePlace(where: 'in' | 'after', name: string | null): string {
  if (name === null) return 'at its start';
  const end = name.split('/').slice(-4).join('/');
  return `${where} ${end === name ? '' : '…/'}${shorten(end.replace(/\p{Cc}/gu, ' '), 300)}`;
}

export function archiveCut(where: 'in' | 'after', name: string | null): string {
  return `The archive is cut short ${describePlace(where, name)}. Any later members are lost.`;
}
