/** Few commands use these, and every start would parse them. Each gets a file of its own. */
const FILES = {
  yaml: 'library-yaml',
  ndjson: 'library-ndjson',
  '@vscode/tree-sitter-wasm': 'library-tree-sitter',
};

/** Entry points for those files. */
export const lateLibraries = Object.fromEntries(
  Object.entries(FILES).map(([library, file]) => [file, library]),
);

/** An esbuild plugin that leaves the libraries out of a bundle until it imports one. */
export const loadLibrariesLate = {
  name: 'late-libraries',
  setup(build) {
    build.initialOptions.supported = { 'dynamic-import': false };
    build.onResolve({ filter: new RegExp(`^(${Object.keys(FILES).join('|')})$`) }, ({ path, kind }) =>
      kind === 'entry-point' ? null : { path: `./${FILES[path]}.js`, external: true },
    );
  },
};
