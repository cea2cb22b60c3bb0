import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { tempFolder } from '../../support/run';

export const root = path.join(import.meta.dirname, '../../..');

/** The built command line, in a folder that holds `files`. */
export function commandLine(files = {}) {
  const [cwd, cache] = [tempFolder(files), tempFolder()];
  return (...args: string[]) => {
    const cacheDir = args[0] === 'unit' ? [] : ['--cache-dir', cache];
    const program = [path.join(root, 'dist/cli.js'), ...args, ...cacheDir];
    const result = spawnSync(process.execPath, program, { cwd, encoding: 'utf8' });
    return { ...result, cwd, json: () => JSON.parse(result.stdout) };
  };
}

export function inFolder(folder: string, files) {
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]),
  );
}

/** How a log departs from the SARIF 2.1.0 schema. That is draft 4, which needs the package's own Ajv. */
export function sarifErrors(log) {
  const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const Ajv = require('ajv');
  const ajv = new Ajv({ schemaId: 'id', meta: false, allErrors: true, format: 'full' });
  ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
  ajv.validate(require('./schemas/sarif-2.1.0-rtm.5.json'), log);
  return ajv.errors ?? [];
}

export function render(markdown: string) {
  return new MarkdownIt({ html: true }).render(markdown);
}
