import { randomUUID } from 'node:crypto';
import { open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { CacheWriteError } from '../../artifacts';

/** Writes a checksum and the JSON, so that a reader finds the old file, the new one or none. */
export async function writeChecked(file: string, data: unknown): Promise<void> {
  const json = Buffer.from(JSON.stringify(data));
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    await writeFile(temporary, [`${crc32(json)}\n`, json], { mode: 0o600 });
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw CacheWriteError.from(path.dirname(file), error);
  }
}

/** Null if the file is missing or damaged. */
export async function readChecked<Data>(file: string): Promise<Data | null> {
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  const lineEnd = bytes.indexOf('\n');
  const json = bytes.subarray(lineEnd + 1);
  if (lineEnd < 0 || bytes.toString('latin1', 0, lineEnd) !== String(crc32(json))) return null;
  return JSON.parse(json.toString()) as Data;
}

/** Notes a large file's checksum beside it. */
export async function seal(file: string): Promise<void> {
  await writeChecked(`${file}.seal`, await readChecksum(file));
}

export async function isSealed(file: string): Promise<boolean> {
  const expected = await readChecked<number>(`${file}.seal`);
  return expected !== null && expected === (await readChecksum(file).catch(() => null));
}

async function readChecksum(file: string): Promise<number> {
  const handle = await open(file);
  try {
    const buffer = Buffer.allocUnsafe(2 << 20);
    for (let crc = 0; ;) {
      const { bytesRead } = await handle.read(buffer);
      if (bytesRead === 0) return crc;
      crc = crc32(buffer.subarray(0, bytesRead), crc);
    }
  } finally {
    await handle.close();
  }
}
