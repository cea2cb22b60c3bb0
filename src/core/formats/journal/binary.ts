import { spawn } from 'node:child_process';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { createInterface } from 'node:readline';
import { shorten } from '../../model/text';
import type { Format, FormatInput, Sink } from '../format';
import { decodeJsonEntry, EntryOutput, isEntry, parseJsonEntry } from './entry';

const SIGNATURE = 'LPKSHHRH';
const SIZES_OFFSET = 88;
const LARGEST_JOURNAL = 2 ** 32;
const TIME_LIMIT_MS = 10 * 60_000;

/** journald's own files. Their layout changes between releases, so journalctl reads them. */
export const binaryJournal: Format = {
  name: 'journal',
  id: 'journal-binary',
  recognises: ({ bytes }) => bytes.toString('latin1', 0, SIGNATURE.length) === SIGNATURE,
  read,
  decode: decodeJsonEntry,
};

async function read(input: FormatInput, sink: Sink): Promise<void> {
  // The file may be inside an archive, and journalctl would take its name as a pattern.
  const folder = await mkdtemp(join(tmpdir(), 'inquest-journal-'));
  try {
    const copy = join(folder, 'copy.journal');
    if (await writeCopy(input, copy))
      sink.problem('The journal is cut short, so its last entries may be missing.');
    const failure = await convert(copy, new EntryOutput(input.head, sink));
    if (failure === undefined) return;
    const name = posix
      .basename(input.head.path.replaceAll('!', '/'))
      .replace(/\.(?:gz|xz|zst)$/, '');
    sink.problem(
      `${name} is a binary journal, and ${failure.replaceAll(copy, name)}. ` +
        `Convert it on a Linux machine with: journalctl --file ${shellWord(name)} --all -o json > journal.json`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Returns whether the file was cut. journalctl refuses one that is shorter than its header says. */
async function writeCopy(input: FormatInput, path: string): Promise<boolean> {
  const file = await open(path, 'wx', 0o600);
  try {
    for await (const { bytes } of input.chunks()) await file.appendFile(bytes);
    const size = declaredSize(input.head.bytes);
    const isCut = size > (await file.stat()).size && size <= LARGEST_JOURNAL;
    if (isCut) await file.truncate(size);
    return isCut;
  } finally {
    await file.close();
  }
}

/** The header gives its own size, then that of the rest. */
function declaredSize(header: Buffer): number {
  if (header.length < SIZES_OFFSET + 16) return 0;
  return Number(header.readBigUInt64LE(SIZES_OFFSET) + header.readBigUInt64LE(SIZES_OFFSET + 8));
}

/** Returns what went wrong, if anything did. An entry's line is its number in the journal. */
async function convert(path: string, output: EntryOutput): Promise<string | undefined> {
  const child = spawn('journalctl', ['--file', path, '--all', '--no-pager', '--output', 'json'], {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { PATH: process.env.PATH, SYSTEMD_COLORS: '0' },
    timeout: TIME_LIMIT_MS,
  });
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => (complaint = shorten(`${complaint} ${text}`, 300)));
  const failure = new Promise<string | undefined>((resolve) => {
    child.on('error', () => resolve('journalctl, which reads those, is not installed'));
    child.on('close', (code, signal) => {
      const cause = complaint.replace(/\.$/, '') || (signal ?? `exit code ${code}`);
      resolve(
        code === 0 && !complaint ? undefined : `journalctl could not read all of it: ${cause}`,
      );
    });
  });
  try {
    let number = 0;
    for await (const text of createInterface({ input: child.stdout })) {
      const entry = parseJsonEntry(text);
      if (isEntry(entry)) output.add({ number: ++number, offset: 0, endOffset: 0 }, entry, text);
    }
    return await failure;
  } finally {
    if (child.pid !== undefined) child.kill();
    output.finish();
  }
}

/** The command is meant to be pasted, and the name comes from the run. */
function shellWord(name: string): string {
  return /^[\w@.~-]+$/.test(name) ? name : `'${name.replaceAll("'", String.raw`'\''`)}'`;
}
