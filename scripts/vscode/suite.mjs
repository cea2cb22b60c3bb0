// Bundles a folder of window tests into one script that exports `run`.
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { root } from '../lib/commands.mjs';

export function findTests(folder, filters) {
  return readdirSync(path.join(root, folder))
    .filter((name) => name.endsWith('.test.ts'))
    .filter((name) => !filters.length || filters.some((part) => `${folder}/${name}`.includes(part)))
    .sort();
}

/** Bundling would otherwise lose where each module lies. */
const keepDirnames = {
  name: 'keep-dirnames',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.(ts|mjs)$/ }, (file) => ({
      loader: 'ts',
      contents: readFileSync(file.path, 'utf8').replaceAll(
        'import.meta.dirname',
        JSON.stringify(path.dirname(file.path)),
      ),
    })),
};

export async function bundleSuite(folder, files, main) {
  // Inside the checkout, the suite finds node_modules and is given the extension's own `vscode`.
  mkdirSync(path.join(root, '.cache'), { recursive: true });
  const output = mkdtempSync(path.join(root, '.cache', 'suite-'));
  process.on('exit', () => rmSync(output, { recursive: true, force: true }));
  const outfile = path.join(output, 'suite.cjs');
  const loaders = files.map((name) => `'${name}': () => require('./${name}')`);
  await build({
    stdin: {
      resolveDir: path.join(root, folder),
      contents: `import { main } from '${main}'; export const run = () => main({ ${loaders} });`,
    },
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha', 'playwright-core', '@vscode/test-electron'],
    inject: [path.join(root, 'test/window/support/console.ts')],
    plugins: [keepDirnames],
    sourcemap: 'external',
    logLevel: 'warning',
  });
  return outfile;
}
