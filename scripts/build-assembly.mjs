// Compiles each AssemblyScript module to dist/NAME.wasm, unless that is newer than its sources.
import { mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';

const MODULES = {
  'audit-scanner': 'src/core/formats/audit/assembly',
  'phrase-scanner': 'src/core/store/assembly/phrases',
  'column-kernel': 'src/core/store/assembly/columns',
  xz: 'src/core/artifacts/codecs/xz/assembly',
};
const SHARED = 'src/core/model/assembly';

const root = path.join(import.meta.dirname, '..');
const filesIn = (folder) =>
  readdirSync(path.join(root, folder)).map((name) => path.join(root, folder, name));
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const [name, folder] of Object.entries(MODULES)) {
  const output = path.join(root, 'dist', `${name}.wasm`);
  const inputs = [import.meta.filename, ...filesIn(folder), ...filesIn(SHARED)];
  if (inputs.some((file) => modified(file) >= modified(output))) {
    await compile(folder, output);
  }
}

async function compile(folder, output) {
  const { default: asc } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  // A call costs more than most of these functions do.
  binaryen.setAlwaysInlineMaxSize(120);
  binaryen.setAllowInliningFunctionsWithLoops(true);

  // Another build or a test may be reading the output.
  const draft = `${output}.${process.pid}.tmp`;
  mkdirSync(path.dirname(output), { recursive: true });
  const { error, stderr } = await asc.main([
    `${folder}/index.ts`,
    ...['--baseDir', root, '--outFile', draft],
    ...['--enable', 'simd', '--runtime', 'stub', '--use', 'abort=', '--noAssert', '-O3'],
  ]);
  if (error) throw new Error(`${folder} did not compile.\n${stderr}`, { cause: error });
  renameSync(draft, output);
}
