// Each input is a folder of generated files, kept in the temp folder until a generator changes.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { auditLines } from './audit-lines.mjs';
import { NODES, START } from './cluster.mjs';
import { logsWithOneBanner, oneLineLogs, smallLogs } from './small-files.mjs';
import { journalLines, klogLines } from './text-lines.mjs';

export const GB = 1e9;
const ROTATION_BYTES = 200e6;
const HOUR = 3_600_000;
const ROOT = path.join(os.tmpdir(), 'inquest-bench');

/** Each gives `{ dir, files, bytes, records }`. Sizes are before compression. */
export function createInputs(scale) {
  const audit = (node, part, stamp = '') => ({
    name: `${node}-audit${stamp}.log`,
    lines: () => auditLines(1 + part, START + part * 2 * HOUR),
    bytes: GB,
  });
  const rotated = (part) => {
    const stamp = new Date(START + (part + 1) * 2 * HOUR).toISOString().replaceAll(':', '-');
    return audit(NODES[part % NODES.length], part, `-${stamp.slice(0, -1)}`);
  };
  const parts = (length) => Array.from({ length }, (_, part) => rotated(part));
  const input = (name, files) => () => generated(name, files, scale);
  return {
    audit: input('audit', [audit(NODES[0], 0)]),
    tenfoldAudit: input('tenfold-audit', parts(10)),
    gzippedAudit: input(
      'gzipped-audit',
      parts(GB / ROTATION_BYTES).map((f) => ({
        ...f,
        name: `${f.name}.gz`,
        bytes: ROTATION_BYTES,
      })),
    ),
    journal: input('journal', [{ name: 'journal.log', lines: () => journalLines(2), bytes: GB }]),
    klog: input('klog', [{ name: 'kubelet.log', lines: () => klogLines(3), bytes: GB }]),
    smallLogs: (count) => generated(`small-logs-${count}`, smallLogs(count * scale), scale),
    logsWithOneBanner: (count) =>
      generated(`banner-${count}`, logsWithOneBanner(count * scale), scale),
    oneLineLogs: (count) => generated(`one-line-${count}`, oneLineLogs(count), 1),
  };
}

async function generated(name, files, scale) {
  const dir = path.join(ROOT, `${name}-${scale}`);
  const manifest = `${dir}.json`;
  const version = generatorVersion();
  const paths = files.map((file) => path.join(dir, file.name));
  if (fs.existsSync(manifest) && paths.every((file) => fs.existsSync(file))) {
    const known = JSON.parse(fs.readFileSync(manifest, 'utf8'));
    if (known.version === version) return known;
  }
  console.error(`Generating ${dir}`);
  for (const stale of [manifest, dir]) fs.rmSync(stale, { recursive: true, force: true });
  fs.mkdirSync(dir, { recursive: true });
  const input = { version, dir, files: paths, bytes: 0, records: 0 };
  for (const [index, file] of files.entries()) {
    if (file.text) {
      const text = file.text();
      fs.mkdirSync(path.dirname(paths[index]), { recursive: true });
      fs.writeFileSync(paths[index], text);
      input.bytes += text.length;
      input.records += text.split('\n').length - 1;
      continue;
    }
    await pipeline(
      chunks(file.lines(), file.bytes * scale, input),
      ...(file.name.endsWith('.gz') ? [createGzip()] : []),
      fs.createWriteStream(paths[index], { flush: true }),
    );
  }
  fs.writeFileSync(manifest, JSON.stringify(input));
  return input;
}

function* chunks(nextLine, size, totals) {
  for (let left = size; left > 0;) {
    let text = '';
    for (; text.length < Math.min(left, 1 << 18); totals.records++) text += nextLine();
    left -= text.length;
    totals.bytes += text.length;
    yield text;
  }
}

function generatorVersion() {
  const hash = createHash('sha256');
  for (const name of fs.readdirSync(import.meta.dirname).sort()) {
    hash.update(fs.readFileSync(path.join(import.meta.dirname, name)));
  }
  return hash.digest('hex');
}
