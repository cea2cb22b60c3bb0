// Measures the product against its peers and its targets. See README.md.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { createInputs } from './inputs/index.mjs';
import { Unavailable } from './measure.mjs';
import { TABLE_HEAD, tableRow } from './results.mjs';

const rows = readdirSync(path.join(import.meta.dirname, 'rows')).map((f) => path.parse(f).name);

program
  .name('npm run bench --')
  .addArgument(new Argument('[rows...]', 'what to measure; all by default').choices(rows))
  .option('--scale <factor>', 'multiplies the size of every generated input', positive, 1)
  .option('--runs <count>', 'how many runs each median is taken from', positive, 5)
  .addOption(new Option('--must-gather <archive>', 'a real must-gather').env('INQUEST_MUST_GATHER'))
  .option('--release <dir>', 'a built checkout of an earlier release')
  .parse();

const { scale, runs, mustGather, release } = program.opts();
// npm runs scripts in the package's folder.
const asTyped = (file) => file && path.resolve(process.env.INIT_CWD ?? '.', file);
const context = {
  inputs: createInputs(scale),
  runs: Math.ceil(runs),
  scale,
  mustGather: asTyped(mustGather),
  release: asTyped(release),
};

const build = path.join(import.meta.dirname, '..', 'scripts', 'build.mjs');
execFileSync(process.execPath, [build], { stdio: 'inherit' });
console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, ` +
    `scale ${scale}, medians of ${context.runs}\n\n${TABLE_HEAD}`,
);
for (const name of program.args.length > 0 ? program.args : rows) {
  try {
    const { measure } = await import(`./rows/${name}.mjs`);
    for (const result of await measure(context)) console.log(tableRow(result));
  } catch (error) {
    const isUnavailable = error instanceof Unavailable;
    console.log(
      `| ${name} | ${isUnavailable ? `not measured: ${error.message}` : 'failed'} | | | |`,
    );
    if (isUnavailable) continue;
    console.error(error);
    process.exitCode = 1;
  }
}

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}
