import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './commands.mjs';

/** Other people's work inside a package, which its own licence file does not name. */
const embedded = {
  '@vscode/tree-sitter-wasm':
    'Contains Tree-sitter and its Go, Python and Bash grammars, copyright Max Brunsfeld, under ' +
    'the MIT licence: https://github.com/tree-sitter',
  saxes: 'A fork of sax, copyright Isaac Z. Schlueter and Contributors, under the ISC licence.',
};

const read = (...parts) => readFileSync(path.join(...parts), 'utf8').trim();

/** The licence of every package that one of these files comes from. */
export function thirdPartyNotices(files) {
  const folders = new Set(
    [...files].flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = new Set([...folders].map((folder) => notice(path.resolve(root, folder))));
  const sections = ['Inquest includes the following software.', ...[...notices].sort()];
  return `${sections.join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

function notice(folder) {
  const manifest = JSON.parse(read(folder, 'package.json'));
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[cs]e|copying|notice)/i.test(name))
    .map((name) => read(folder, name));
  return [
    `${manifest.name} ${manifest.version}${manifest.license ? ` (${manifest.license})` : ''}`,
    embedded[manifest.name] ?? [],
    texts.length > 0 ? texts : standardText(manifest),
  ]
    .flat()
    .join('\n\n');
}

/** For a package that names its licence but ships no copy of it. */
function standardText({ name, license, author }) {
  const file = path.join(root, 'scripts', 'licenses', `${license}.txt`);
  if (!existsSync(file)) throw new Error(`${name} ships no licence text. Add ${file}`);
  const holder = author?.name ?? author ?? `the ${name} authors`;
  return `Copyright (c) ${holder}\n\n${read(file)}`;
}
