import { diskCause } from '../model/errors';
import type { Problem } from '../model/files';
import { plural } from '../model/text';
import { allowanceFor, spend, type Allowance } from './allowance';
import type { ArchiveReader, Member } from './archives/archive';
import { ArchiveInPlace, SpooledArchive, type OpenArchive } from './archives/bytes-on-disk';
import { readTar } from './archives/tar';
import { readZip } from './archives/zip';
import type { Artifact, Input } from './artifact';
import type { Report } from './codecs/codec';
import { expandsTooFar, type DecodeOptions } from './decode';
import { CacheWriteError } from './disk';
import { resolveLimits, tooManyFiles, type LimitOptions, type Limits } from './limits';
import { cleanMemberName, MemberPaths } from './names';
import { pace } from './pace';
import { bytesToSniff, readStart, sniff, SNIFF_BYTES, type Start } from './sniff';

const ARCHIVE_READERS: Record<'tar' | 'zip', ArchiveReader> = { tar: readTar, zip: readZip };

export interface UnpackOptions extends LimitOptions {
  /** Where compressed archives are expanded. It is made when first needed; the caller removes it. */
  spoolDir: string;
  signal?: AbortSignal | undefined;
  onProblem(problem: Problem): void;
  onProgress?(inputBytesRead: number): void;
  onTooManyMembers?(): void;
}

/**
 * Every file in `input` that is not an archive, each as soon as its bytes are on disk. It throws
 * only when cancelled or when the spool cannot be written.
 */
export async function* unpack(input: Input, options: UnpackOptions): AsyncIterable<Artifact> {
  const { path, diskPath, size, modified } = input;
  const unpacker = new Unpacker(input, options);
  try {
    yield* unpacker.open({ path, diskPath, start: 0, end: size, codecs: [], modified }, 0);
  } catch (error) {
    if (options.signal?.aborted || error instanceof CacheWriteError) throw error;
    options.onProblem({
      file: path,
      line: null,
      message: `It cannot be read: ${diskCause(error)}.`,
    });
  }
  options.onProgress?.(size);
}

/** Holds what the limits count across all the archives inside one input. */
class Unpacker {
  private readonly limits: Limits;
  private readonly allowance: Allowance;
  private readonly paths = new MemberPaths();
  private members = 0;
  private bytesRead = 0;
  private refused = false;

  constructor(
    private readonly input: Input,
    private readonly options: UnpackOptions,
  ) {
    this.limits = resolveLimits(options);
    this.allowance = allowanceFor(input.size, options);
  }

  /** `depth` counts the layers around the stretch, less its own codecs. */
  async *open(artifact: Artifact, depth: number, known?: Start): AsyncGenerator<Artifact> {
    const { signal } = this.options;
    // A member may hold gigabytes of padding before its first byte.
    const allowance = depth > 0 ? this.allowance : undefined;
    let isCut = false;
    const onProblem: Report = (_, kind) => (isCut = kind === 'cut');
    const start =
      known ?? (await readStart(artifact, { signal, limits: this.limits, allowance, onProblem }));
    if (!this.spend(0)) return;
    // Nothing came before the limit, so a reader would only decode the padding again.
    const { limit } = this.allowance;
    if (start.padding >= limit) return this.refuse(expandsTooFar(limit));
    const content = sniff(start);
    const layers = depth + artifact.codecs.length;
    if (content.kind === 'stump' || (isCut && !start.bytes.includes('\n'))) {
      this.report(artifact.path, stump(artifact), 'cut');
    } else if (content.kind === 'file') yield artifact;
    else if (content.kind === 'encoded') {
      yield { ...artifact, codecs: [...artifact.codecs, content.codec] };
    } else if (content.kind === 'unsupported') {
      this.report(artifact.path, content.message);
    } else if (layers >= this.limits.nesting) {
      const message = `It is nested in more than ${this.limits.nesting} archives and compressions, the limit, and was not read.`;
      this.report(artifact.path, message);
    } else if ('codec' in content) {
      yield* this.open({ ...artifact, codecs: [...artifact.codecs, content.codec] }, depth);
    } else {
      yield* this.openArchive(artifact, ARCHIVE_READERS[content.kind], start.padding, layers + 1);
    }
  }

  private async *openArchive(
    artifact: Artifact,
    readMembers: ArchiveReader,
    padding: number,
    depth: number,
  ): AsyncGenerator<Artifact> {
    const members = this.members;
    // The archive and the compression around it each notice a cut, and the archive knows where.
    const cuts: string[] = [];
    const report: Report = (message, kind) =>
      kind === 'cut' ? void cuts.push(message) : this.report(artifact.path, message);
    const archive = this.archiveBytes(artifact, padding, report);
    try {
      for await (const member of readMembers(archive, report)) {
        await pace(this.options.signal);
        if (member.cut && member.start === member.end) continue;
        if (!this.admit(member)) return;
        const inner = this.toArtifact(member, artifact.path, archive);
        if (!inner) continue;
        const start = member.codec ? undefined : findStart(member, archive);
        // Nearly every member is a plain file, and needs no generator of its own.
        if (start && sniff(start).kind === 'file') yield inner;
        else yield* this.open(inner, depth, start);
        this.noteRead(inner.diskPath, inner.end);
      }
      if (!this.refused) await archive.finish();
      const cut = cuts.at(-1);
      if (cut) this.report(artifact.path, this.members === members ? stump(artifact) : cut, 'cut');
    } finally {
      await archive.close();
    }
  }

  private archiveBytes(artifact: Artifact, padding: number, onProblem: Report): OpenArchive {
    const { signal, spoolDir } = this.options;
    const options: DecodeOptions = { signal, limits: this.limits, onProblem };
    if (artifact.codecs.length === 0) return new ArchiveInPlace(artifact, padding, options);
    return new SpooledArchive(artifact, padding, {
      ...options,
      spoolDir,
      onRead: (position) => this.noteRead(artifact.diskPath, position),
      spend: (bytes) => this.spend(bytes),
    });
  }

  private toArtifact(member: Member, archivePath: string, archive: OpenArchive): Artifact | null {
    const name = cleanMemberName(member.name);
    if (name === null) return null;
    const path = this.paths.claim(archivePath, name);
    if (member.refusal) {
      this.report(path, member.refusal);
      return null;
    }
    if (member.cut) this.report(path, 'Its archive ends inside it, so its end is lost.', 'cut');
    const artifact: Artifact = {
      path,
      diskPath: archive.diskPath,
      start: archive.base + member.start,
      end: archive.base + member.end,
      codecs: member.codec ? [member.codec] : [],
      modified: member.modified,
    };
    if (member.crc32 !== undefined) artifact.crc32 = member.crc32;
    return artifact;
  }

  private admit(member: Member): boolean {
    if (++this.members > this.limits.members) {
      this.refuse(
        `It ${tooManyFiles(this.limits.members)}. Extract it and open a folder inside it.`,
      );
      this.options.onTooManyMembers?.();
    }
    return this.spend(member.expandedBytes ?? 0);
  }

  private spend(bytes: number): boolean {
    if (!spend(this.allowance, bytes)) this.refuse(expandsTooFar(this.allowance.limit));
    return !this.refused;
  }

  private refuse(message: string): void {
    this.report(this.input.path, message);
    this.refused = true;
  }

  /** After a refusal every open archive looks cut short, which is no news. */
  private report(file: string, message: string, kind?: Problem['kind']): void {
    if (!this.refused) this.options.onProblem({ file, line: null, message, ...(kind && { kind }) });
  }

  private noteRead(diskPath: string, position: number): void {
    if (diskPath !== this.input.diskPath || position <= this.bytesRead) return;
    this.bytesRead = position;
    this.options.onProgress?.(position);
  }
}

function stump({ start, end }: Artifact): string {
  return `It is cut short after ${plural(end - start, 'byte')}, before any of its content, so the download probably failed.`;
}

/** Undefined if the member begins with NULs, which may be many. */
function findStart(member: Member, archive: OpenArchive): Start | undefined {
  const size = member.end - member.start;
  const first = archive.read(member.start, Math.min(SNIFF_BYTES, size));
  if (first[0] === 0) return undefined;
  const wanted = Math.min(bytesToSniff(first), size);
  return { bytes: wanted > SNIFF_BYTES ? archive.read(member.start, wanted) : first, padding: 0 };
}
