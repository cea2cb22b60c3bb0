// Writes dist/. Usage: node scripts/build.mjs [--dev] [PART...]
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { fail, root } from './lib/commands.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { repairGlobalGitInstall } from './lib/git-install.mjs';
import { lateLibraries, loadLibrariesLate } from './lib/late-libraries.mjs';
import { thirdPartyNotices } from './lib/notices.mjs';
import { quickActivation } from './lib/quick-activation.mjs';

const { values: options, positionals: named } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: 'boolean', default: false } },
});

process.chdir(root);
repairGlobalGitInstall();
installDependencies();
const esbuild = await import('esbuild');

const forNode = { platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] };
const forBrowser = {
  target: 'es2022',
  format: 'iife',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  loader: { '.ttf': 'file' },
};

/** The files that went into the bundles. */
const bundled = new Set();

async function bundle(entries, target) {
  const { metafile } = await esbuild.build({
    entryPoints: entries,
    absWorkingDir: root,
    outdir: 'dist',
    bundle: true,
    minify: !options.dev,
    sourcemap: options.dev,
    metafile: true,
    logLevel: 'warning',
    ...target,
  });
  for (const output of Object.values(metafile.outputs)) {
    for (const [file, { bytesInOutput }] of Object.entries(output.inputs)) {
      if (bytesInOutput > 0) bundled.add(file);
    }
  }
}

async function copyGrammars() {
  for (const language of ['', '-go', '-python', '-bash']) {
    const name = `tree-sitter${language}.wasm`;
    const file = `node_modules/@vscode/tree-sitter-wasm/wasm/${name}`;
    await copyFile(file, `dist/${name}`);
    bundled.add(file);
  }
}

async function compileAssembly() {
  await import('./build-assembly.mjs');
  // The compiler links parts of its standard library into what it writes.
  bundled.add('node_modules/assemblyscript/std');
}

const parts = {
  cli: () =>
    bundle(
      {
        cli: 'src/cli/main.ts',
        'mcp-server': 'src/cli/mcp-server.ts',
        'index-worker': 'src/core/indexing/worker.ts',
        ...lateLibraries,
      },
      { ...forNode, plugins: [loadLibrariesLate] },
    ),
  extension: () =>
    Promise.all([
      bundle(
        { extension: 'src/extension/main.ts' },
        { ...forNode, plugins: [loadLibrariesLate, quickActivation] },
      ),
      bundle(
        {
          engine: 'src/extension/engine/main.ts',
          'script-worker': 'src/extension/scripts/worker.ts',
        },
        { ...forNode, plugins: [loadLibrariesLate] },
      ),
    ]),
  webview: () =>
    bundle(
      {
        workbench: 'webview/workbench/main.tsx',
        budget: 'webview/budget/main.tsx',
      },
      forBrowser,
    ),
  assembly: compileAssembly,
  grammars: copyGrammars,
};

const unknown = named.find((name) => !Object.hasOwn(parts, name));
if (unknown) fail(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}`);

await mkdir('dist', { recursive: true });
await Promise.all((named.length > 0 ? named : Object.keys(parts)).map((name) => parts[name]()));
if (named.length === 0) await writeFile('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(bundled));
