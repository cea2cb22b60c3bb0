import { builtinModules } from 'node:module';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

const NETWORK = /^(?:node:)?(?:https?|http2|net|tls|dns|dgram)\b/;
const ENTRIES = [
  'cli/main',
  'cli/mcp-server',
  'core/indexing/worker',
  'extension/main',
  'extension/engine/main',
];

test('nothing that is shipped imports a network module or calls out', async () => {
  const { metafile, outputFiles } = await build({
    entryPoints: ENTRIES.map((entry) => `src/${entry}.ts`),
    outdir: 'unwritten',
    write: false,
    bundle: true,
    metafile: true,
    platform: 'node',
    external: ['vscode', ...builtinModules],
  });
  const importers = Object.entries(metafile.inputs)
    .filter(([, { imports }]) => imports.some(({ path }) => NETWORK.test(path)))
    .map(([file]) => file);
  // It imports `isIPv6` alone.
  expect(importers).toEqual(['src/core/report/addresses.ts']);
  const ours = outputFiles.flatMap(({ text }) => text.split(/^\/\/ (?=\S+\.[cm]?[jt]s$)/m));
  const callers = ours.filter(
    (part) => /^src\//.test(part) && /(?<![.\w])(?:fetch|WebSocket)\(/.test(part),
  );
  expect(ours.length).toBeGreaterThan(100);
  expect(callers.map((part) => part.split('\n')[0])).toEqual([]);
});
