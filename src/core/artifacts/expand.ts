import { randomUUID } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import type { Artifact } from './artifact';
import { decode } from './decode';
import { PrivateFile } from './disk';

/** Writes every decodable byte, so that a decoded offset is an offset into the new file. */
export async function expandTo(artifact: Artifact, diskPath: string): Promise<void> {
  const file = new PrivateFile(`${diskPath}.${randomUUID()}.tmp`);
  try {
    try {
      for await (const chunk of decode(artifact, {})) file.append(chunk);
    } finally {
      file.close();
    }
    await rename(file.diskPath, diskPath);
  } catch (error) {
    await rm(file.diskPath, { force: true });
    throw error;
  }
}
