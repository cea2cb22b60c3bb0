import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import {
  CacheWriteError,
  readChunks,
  readHead,
  readLineBlocks,
  type Allowance,
} from '../artifacts';
import type { Artifact, Block, ByteRange } from '../artifacts/artifact';
import { formats } from '../formats';
import type { Format, Head } from '../formats/format';
import { SECRET_WORD, SecretWatcher } from '../formats/unread/secret-values';
import { errorMessage } from '../model/errors';
import { UNREADABLE, type PartLayout } from '../store/layout';
import { PackWriter } from '../store/pack';
import { PartWriter, type WriterTools } from '../store/part-writer';
import { PhraseScanner } from '../store/phrase-scanner';
import { phraseSearch } from '../store/query/needles';
import { ColumnArrays } from '../store/record-buffer';
import { withoutReturns } from './duplicates';

/** A file, or one range of a large one. */
export interface Task {
  artifact: Artifact;
  range?: ByteRange;
  allowance?: Allowance;
}

export interface TaskResult {
  formatId: string;
  lead: string;
  part: PartLayout;
}

/** A compressed file is one task however large it is, so it tells how far it has got. */
export type OnRead = (task: number, bytes: number) => void;

export interface IndexerSetup {
  folder: string;
  phrases: readonly string[];
}

/** The formats in which rules look for phrases. */
const PHRASE_FORMATS = ['journal', 'log'];
const LEAD_BYTES = { log: 256, other: 8192 };
const findSecretWord = phraseSearch(SECRET_WORD);

/** Reads files into one pack. Each thread has its own. */
export class Indexer {
  private readonly tools: WriterTools;

  constructor({ folder, phrases }: IndexerSetup) {
    this.tools = {
      pack: new PackWriter(folder, `pack-${randomUUID()}`),
      arrays: new ColumnArrays(),
      scanner: new PhraseScanner(phrases),
    };
  }

  async index(tasks: readonly Task[], onRead: OnRead, signal?: AbortSignal): Promise<TaskResult[]> {
    const results: TaskResult[] = [];
    for (const [index, task] of tasks.entries()) {
      const report = (position: number): void => onRead(index, position - task.artifact.start);
      results.push(await this.indexOne(task, report, signal));
    }
    this.tools.pack.flush();
    return results;
  }

  close(): void {
    this.tools.pack.close();
  }

  private async indexOne(
    { artifact, range, allowance }: Task,
    onRead: (position: number) => void,
    signal?: AbortSignal,
  ): Promise<TaskResult> {
    const sink = new PartWriter(this.tools);
    const options = {
      range,
      allowance,
      signal,
      onRead,
      onProblem: (message: string, kind?: 'cut') => sink.problem(message, undefined, kind),
    };
    let bytes = artifact.codecs.length > 0 ? 0 : artifact.end - artifact.start;
    let head: Head | undefined;
    let format: Format | undefined;
    let interrupted = false;
    const watcher = new SecretWatcher(findSecretWord);
    async function* watch(
      blocks: AsyncIterable<Block> | Block[],
      scan: boolean,
    ): AsyncGenerator<Block> {
      for await (const block of blocks) {
        bytes = Math.max(bytes, block.offset + block.bytes.length);
        if (scan) sink.scanForPhrases(block);
        if (format?.name !== 'audit' && block.bytes !== head?.bytes) watcher.see(block.bytes);
        yield block;
      }
    }
    try {
      ({ head, format } = await identify(artifact, allowance));
      const scan = PHRASE_FORMATS.includes(format?.name ?? '');
      const whole = range ? undefined : wholeIn(head, artifact);
      const lines = (into?: Buffer): AsyncIterable<Block> =>
        watch(whole ?? readLineBlocks(artifact, options, into), scan);
      const chunks = (): AsyncIterable<Block> =>
        watch(whole ?? readChunks(artifact, options), false);
      await format?.read({ head, lines, chunks, isCompressed: artifact.codecs.length > 0 }, sink);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof CacheWriteError) throw error;
      interrupted = error instanceof Error && 'syscall' in error;
      sink.problem(`Reading stopped early: ${errorMessage(error)}`);
    }
    const part = sink.finish(bytes);
    const lead = format?.dependsOnPath ? '' : readLead(head, part);
    const formatId = format?.id ?? format?.name ?? UNREADABLE;
    return {
      formatId,
      lead,
      part: { ...part, interrupted, secrets: watcher.finish(head, format) },
    };
  }
}

export async function identify(
  artifact: Artifact,
  allowance?: Allowance,
): Promise<{ head: Head; format?: Format }> {
  const { bytes, complete } = await readHead(artifact, { allowance });
  const head = { path: artifact.path, bytes, complete, text: bytes.toString() };
  return { head, format: formats.find((format) => format.recognises(head)) };
}

/** Most files fit in their head, and need no second reading unless it would check something. */
function wholeIn({ bytes, complete }: Head, artifact: Artifact): Block[] | undefined {
  const isPlain = artifact.codecs.length === 0 && artifact.crc32 === undefined;
  if (!complete || !isPlain || bytes.length !== artifact.end - artifact.start) return undefined;
  return bytes.length > 0 ? [{ bytes, offset: 0 }] : [];
}

/** A log's first stamp sets it apart; documents of one kind all start alike, so they need more. */
function readLead(head: Head | undefined, part: PartLayout): string {
  if (!head || (part.segments.length === 0 && Object.keys(part.documents).length === 0)) return '';
  const isLog = part.segments.some(({ clocks, source }) => clocks.length > 0 && source !== 'event');
  const length = isLog ? LEAD_BYTES.log : LEAD_BYTES.other;
  const lead = withoutReturns(head.bytes.subarray(0, 2 * length)).subarray(0, length);
  const end = lead.length < length && lead.at(-1) === 0x0a ? -1 : undefined;
  return crc32(lead.subarray(0, end)).toString(36);
}
