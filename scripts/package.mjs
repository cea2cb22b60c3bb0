// Writes the VSIX. Usage: npm run package [-- FILE]
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fail, node, root } from './lib/commands.mjs';

const maxBytes = 5_000_000;

const { name, version } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
const file = process.argv[2]
  ? path.resolve(process.env.INIT_CWD ?? '.', process.argv[2])
  : path.join(root, `${name}-${version}.vsix`);

node(['scripts/build.mjs']);
const { createVSIX } = await import('@vscode/vsce');
await createVSIX({
  cwd: root,
  packagePath: file,
  dependencies: false,
  // With no repository to link to, the README's links stay relative and their targets are packed.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

const { size } = statSync(file);
if (size >= maxBytes) fail(`${file} is ${size} bytes. It must stay under ${maxBytes}.`);
