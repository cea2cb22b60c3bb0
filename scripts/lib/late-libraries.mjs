/** Most commands need few of these, and every start would parse them. Each gets a file of its own. */
const FILES = {
  yaml: 'library-yaml',
  'js-yaml': 'library-js-yaml',
  saxes: 'library-saxes',
  ndjson: 'library-ndjson',
  '@secretlint/secretlint-rule-preset-recommend': 'library-secretlint',
  '@vscode/tree-sitter-wasm': 'library-tree-sitter',
};
const NODE_MODULES = ['node:child_process', 'node:net', 'node:readline'];

/** Entry points for those files. */
export const lateLibraries = Object.fromEntries(
  Object.entries(FILES).map(([library, file]) => [file, library]),
);

/** An esbuild plugin that loads each library when one of its members is first used. */
export const loadLibrariesLate = {
  name: 'late-libraries',
  setup(build) {
    const filter = new RegExp(`^(${[...Object.keys(FILES), ...NODE_MODULES].join('|')})$`);
    build.onResolve({ filter }, ({ path, kind }) =>
      kind === 'import-statement' || kind === 'dynamic-import' ? { path, namespace: 'late' } : null,
    );
    build.onResolve({ filter: /^/, namespace: 'late' }, ({ path }) => ({ path, external: true }));
    // esbuild copies a module's own members and asks for `__esModule`, and keeps its prototype.
    build.onLoad({ filter: /^/, namespace: 'late' }, ({ path }) => ({
      contents: `let library;
        const get = (_, name) => (library ??= require('${FILES[path] ? `./${FILES[path]}.js` : path}'))[name];
        module.exports = Object.create(new Proxy({}, { get }), { __esModule: { value: false } });`,
    }));
  },
};
