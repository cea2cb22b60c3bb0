import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { listInputs, readLineBlocks, unpack, type LIMITS } from '../../../src/core/artifacts';
import type { Artifact, Block } from '../../../src/core/artifacts/artifact';

const root = mkdtempSync(path.join(tmpdir(), 'inquest-artifacts-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newFolder = () => mkdtempSync(path.join(root, 'case-'));

export async function inputOf(content: Buffer | string) {
  const file = path.join(newFolder(), 'run');
  writeFileSync(file, content);
  return (await listInputs(file)).inputs[0]!;
}

export async function collect(blocks: AsyncIterable<Block>) {
  const copies: { text: string; offset: number }[] = [];
  for await (const { bytes, offset } of blocks) copies.push({ text: bytes.toString(), offset });
  return copies;
}

export async function unpacked(content: Buffer | string, limits: Partial<typeof LIMITS> = {}) {
  const input = await inputOf(content);
  const spoolDir = `${input.diskPath}.spool`;
  const artifacts: Artifact[] = [];
  const problems: string[] = [];
  for await (const artifact of unpack(input, {
    spoolDir,
    limits,
    onProblem: ({ file, message }) => problems.push(`${file}: ${message}`),
  })) {
    artifacts.push(artifact);
  }
  return { artifacts, problems, spoolDir, input };
}

/** Unpacks a file named `run` and reads everything in it. */
export async function opened(content: Buffer | string, limits: Partial<typeof LIMITS> = {}) {
  const result = await unpacked(content, limits);
  const files: Record<string, string> = {};
  for (const artifact of result.artifacts) {
    const onProblem = (message: string) => result.problems.push(`${artifact.path}: ${message}`);
    const blocks = await collect(readLineBlocks(artifact, { limits, onProblem }));
    files[artifact.path] = blocks.map(({ text }) => text).join('');
  }
  return { ...result, files };
}

/** Lines that compress about as badly as ids do. */
export function logText(lines: number, seed = '') {
  const idOf = (index: number) => createHash('sha1').update(`${seed}${index}`).digest('hex');
  return Array.from({ length: lines }, (_, index) => `request ${index} ${idOf(index)}\n`).join('');
}

export function flipped(bytes: Buffer, at: number, mask = 0xff) {
  const copy = Buffer.from(bytes);
  copy[at < 0 ? copy.length + at : at]! ^= mask;
  return copy;
}
