/** A file on disk that belongs to the run. */
export interface Input {
  /** Relative to the run, with forward slashes. */
  path: string;
  diskPath: string;
  size: number;
  modified: number;
  /** A copy can keep a file's size and date, but not its inode and change time. */
  identity: string;
}

export type Codec = 'gzip' | 'deflate' | 'xz' | 'zstd' | 'bzip2' | 'utf-16' | 'cr';

/**
 * A file that is not an archive: a stretch of a file on disk, and how to decode it. It is plain
 * data, so it can go to a worker and into the cache. With no codec, it can be read at any offset.
 */
export interface Artifact {
  /** A `!` leads into an archive, as in `a.tar!b.log`. */
  path: string;
  /** The input itself, or a spool file that holds an expanded archive. */
  diskPath: string;
  start: number;
  end: number;
  /** Outermost first. */
  codecs: Codec[];
  /** The checksum that its archive gives for the output of the first codec, or of the stretch. */
  crc32?: number;
  modified: number | null;
}

/** Decoded bytes, valid only until the next block is asked for. */
export interface Block {
  bytes: Buffer;
  /** Of `bytes[0]`, in the decoded artifact. */
  offset: number;
}

/** Decoded offsets. */
export interface ByteRange {
  start: number;
  end: number;
}
