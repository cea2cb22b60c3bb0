// Writes the agents' tools into package.json, where VS Code reads them. With --check, only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { buildSync } from 'esbuild';
import { createRequire } from 'node:module';
import { fail, root } from './lib/commands.mjs';

/** In the editor a tool acts on the open runs, and need not be told which. */
const ON_OPEN_RUNS = {
  run: 'Name or path of a run that is open in Inquest. Default: the one that the user is looking at.',
  runs: 'Names or paths of runs that are open in Inquest. Default: all of them.',
};

function editorTools({ describeTools, READING_REPLIES }) {
  return describeTools().map(({ name, title, description, inputSchema }) => ({
    name: `inquest_${name}`,
    toolReferenceName: `inquest_${name}`,
    displayName: title,
    userDescription: title,
    modelDescription: `${description} ${READING_REPLIES}`,
    canBeReferencedInPrompt: true,
    icon: '$(pulse)',
    inputSchema: {
      ...inputSchema,
      properties: Object.fromEntries(
        Object.entries(inputSchema.properties).map(([key, property]) => [
          key,
          key in ON_OPEN_RUNS ? { ...property, description: ON_OPEN_RUNS[key] } : property,
        ]),
      ),
      required: inputSchema.required.filter((key) => !(key in ON_OPEN_RUNS)),
    },
  }));
}

const outfile = path.join(root, '.cache', 'tools.cjs');
const contents = "export * from './src/core/run/tools'; export * from './src/core/model/tools';";
buildSync({ stdin: { contents, resolveDir: root }, bundle: true, platform: 'node', outfile });
const tools = editorTools(createRequire(import.meta.url)(outfile));

const file = path.join(root, 'package.json');
const manifest = JSON.parse(readFileSync(file, 'utf8'));
if (!isDeepStrictEqual(manifest.contributes.languageModelTools, tools)) {
  if (process.argv[2] === '--check') fail('The tools have changed. Run scripts/declare-tools.mjs');
  manifest.contributes.languageModelTools = tools;
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
}
