import { readChunks, readLineBlocks } from '../artifacts';
import type { Artifact } from '../artifacts/artifact';
import { credential } from '../formats/unread/credential';
import { InputError } from '../model/errors';
import type { LinePage } from '../model/run';
import type { ColumnStore } from '../store/column-store';

const NEWLINE = 0x0a;
/** More than an editor can show on one line. */
const MAX_LINE_BYTES = 2 << 20;
const NOT_SHOWN = 'This file is a credential, so Inquest neither keeps nor shows it.';
const quiet = { onProblem: (): void => undefined };

/** The start of a line about every megabyte. */
interface LineIndex {
  marks: { line: number; offset: number }[];
  totalLines: number;
}

/** Pages through any file of a run by line number. */
export class FileLines {
  private readonly indexes = new Map<string, LineIndex>();

  constructor(private readonly store: ColumnStore) {}

  async page(file: string, start: number, count: number, signal?: AbortSignal): Promise<LinePage> {
    const stored = this.store.file(file);
    if (!stored) throw new InputError(`${file} is not a file of this run`);
    if (stored.format === credential) return { from: 1, lines: [NOT_SHOWN], totalLines: 1 };
    const artifact = await this.store.contents.makeSeekable(stored.layout.artifact);
    const index = this.indexes.get(file) ?? (await indexLines(artifact, signal));
    this.indexes.set(file, index);

    const from = Math.max(1, start);
    const page: LinePage = { from, lines: [], totalLines: index.totalLines };
    const mark = index.marks.findLast(({ line }) => line <= from);
    if (!mark) return page;
    const range = { start: mark.offset, end: artifact.end - artifact.start };
    let { line } = mark;
    for await (const { bytes } of readLineBlocks(artifact, { ...quiet, range, signal })) {
      for (let at = 0; at < bytes.length; line++) {
        if (page.lines.length >= count) return page;
        const found = bytes.indexOf(NEWLINE, at);
        const end = found < 0 ? bytes.length : found;
        if (line >= from) page.lines.push(lineText(bytes.subarray(at, end)));
        at = end + 1;
      }
    }
    return page;
  }
}

/** An editor would start a new line at a lone CR, and every number below would be off. */
function lineText(bytes: Buffer): string {
  const text = bytes.toString('utf8', 0, MAX_LINE_BYTES).replace(/\r$/, '').replaceAll('\r', '␍');
  return bytes.length > MAX_LINE_BYTES ? `${text}…` : text;
}

async function indexLines(artifact: Artifact, signal?: AbortSignal): Promise<LineIndex> {
  const marks: LineIndex['marks'] = [];
  let line = 1;
  let endsOpen = false;
  for await (const { bytes, offset } of readChunks(artifact, { ...quiet, signal })) {
    if (marks.length === 0) marks.push({ line, offset });
    let last = -1;
    for (let at; (at = bytes.indexOf(NEWLINE, last + 1)) >= 0; last = at) line++;
    if (last >= 0) marks.push({ line, offset: offset + last + 1 });
    endsOpen = last < bytes.length - 1;
  }
  return { marks, totalLines: endsOpen ? line : line - 1 };
}
