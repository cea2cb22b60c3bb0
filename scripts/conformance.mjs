// Checks the product against the true answers that come with a folder of samples.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fail, vitest } from './lib/commands.mjs';
import { installDependencies } from './lib/dependencies.mjs';

const collections = ['apiserver', 'clusterloader2', 'kubernetes', 'systemd', 'triage', 'workloads'];

const [folder, ...filters] = process.argv.slice(2);
if (!folder) fail('Usage: npm run conformance -- DIR [FILTER]', 2);

// npm runs scripts in the checkout; the user's path is relative to where they typed it.
const samples = path.resolve(process.env.INIT_CWD ?? '.', folder);
if (!existsSync(samples)) fail(`${samples} does not exist.`, 2);
const missing = collections.filter((name) => !existsSync(path.join(samples, name)));
if (missing.length > 0) {
  fail(`${samples} is not the samples folder: it has no ${missing.join(', ')}.`, 2);
}

installDependencies();
const cache = mkdtempSync(path.join(tmpdir(), 'inquest-conformance-'));
process.on('exit', () => rmSync(cache, { recursive: true, force: true }));
vitest(filters, {
  INQUEST_SAMPLES: samples,
  INQUEST_CONFORMANCE_CACHE: cache,
});
