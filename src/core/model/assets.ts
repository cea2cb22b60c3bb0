import { readFileSync } from 'node:fs';
import path from 'node:path';

/** Node has it, but its types come only with the DOM's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** What every AssemblyScript module exports. Names in capitals are constants. */
export type Assembly = Record<Uppercase<string>, { value: number }> & {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
};

const compiled = new Map<string, object>();

/** A file that the build writes beside the bundles. Tests run from source, so they name the folder. */
export function assetPath(name: string): string {
  return path.join(process.env.INQUEST_ASSETS ?? __dirname, name);
}

/** A new instance, with its own memory, of a module that scripts/build-assembly.mjs compiled. */
export function instantiate(name: string): Assembly {
  if (!compiled.has(name)) {
    compiled.set(name, new WebAssembly.Module(readFileSync(assetPath(`${name}.wasm`))));
  }
  return new WebAssembly.Instance(compiled.get(name)!).exports as Assembly;
}

const PAGE_BYTES = 1 << 16;

/** Growing the memory empties every view that was made of it. */
export function growTo({ memory }: Assembly, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
}
