// Writes dist/. Name parts to build only those: node scripts/build.mjs cli webview
import { existsSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';

process.chdir(path.join(import.meta.dirname, '..'));

const forNode = { platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] };
const forBrowser = {
  target: 'es2022',
  format: 'iife',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  loader: { '.ttf': 'file' },
};

function bundle(entries, options) {
  const entryPoints = Object.fromEntries(Object.entries(entries).filter(([, f]) => existsSync(f)));
  return build({ entryPoints, bundle: true, outdir: 'dist', logLevel: 'warning', ...options });
}

const parts = {
  cli: () =>
    bundle({ cli: 'src/cli/main.ts', 'index-worker': 'src/core/indexing/worker.ts' }, forNode),
  extension: () =>
    bundle({ extension: 'src/extension/main.ts', engine: 'src/extension/engine/main.ts' }, forNode),
  webview: () =>
    bundle(
      { workbench: 'webview/workbench/main.tsx', budget: 'webview/budget/main.tsx' },
      forBrowser,
    ),
  scanner: async () => existsSync('scripts/build-scanner.mjs') && import('./build-scanner.mjs'),
  grammars: () =>
    Promise.all(
      ['', '-go', '-python', '-bash'].map((language) => {
        const name = `tree-sitter${language}.wasm`;
        return copyFile(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/${name}`);
      }),
    ),
};

await mkdir('dist', { recursive: true });
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
await Promise.all(wanted.map((part) => parts[part]()));
