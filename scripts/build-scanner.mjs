// Compiles the audit scanner to dist/audit-scanner.wasm, unless that is newer than its sources.
import { mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';

const root = path.join(import.meta.dirname, '..');
const sources = path.join(root, 'src/core/formats/audit/assembly');
const output = path.join(root, 'dist/audit-scanner.wasm');

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inputs = [import.meta.filename, ...readdirSync(sources).map((f) => path.join(sources, f))];

if (inputs.some((file) => modified(file) >= modified(output))) await compile();

async function compile() {
  const { default: asc } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  // A call costs more than most of the scanner's functions do.
  binaryen.setAlwaysInlineMaxSize(120);
  binaryen.setAllowInliningFunctionsWithLoops(true);

  // Another build or a test may be reading the output.
  const draft = `${output}.${process.pid}.tmp`;
  mkdirSync(path.dirname(output), { recursive: true });
  const { error, stderr } = await asc.main([
    path.relative(root, path.join(sources, 'index.ts')),
    ...['--baseDir', root, '--outFile', draft],
    ...['--enable', 'simd', '--runtime', 'stub', '--use', 'abort=', '--noAssert', '-O3'],
  ]);
  if (error) throw new Error(`The audit scanner did not compile.\n${stderr}`, { cause: error });
  renameSync(draft, output);
}
