// Data flows one way. Each of the core's layers may import those before it, and none after.
const layers = [
  ['model'],
  ['artifacts', 'systemd'],
  ['formats'],
  ['store'],
  ['cluster'],
  ['tests'],
  ['rules'],
  ['blame'],
  ['sources', 'report', 'signatures', 'compare'],
  ['indexing', 'run', 'index.ts'],
];

// All that `index.ts` may offer the surfaces.
const doors = ['run/(open-run|comparisons|standalone|tools/index|tools/toolbox).ts'];
const pure = [
  'report',
  'compare/(groups|run-names|wording).ts',
  'signatures/(editing|path).ts',
  'sources/scripts/gate.ts',
  'store/query/parse.ts',
];

const core = (...names) => `^src/core/(${names.join('|')})(/|$)`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('imports-resolve', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
    ...layers.map((layer, depth) =>
      forbid(
        `${layer[0]}-imports-only-earlier-layers`,
        { path: core(...layer) },
        { path: '^src/core/', pathNot: core(...layers.slice(0, depth + 1).flat()) },
      ),
    ),
    forbid(
      'core-folders-have-a-layer',
      { path: '^src/core/', pathNot: core(...layers.flat()) },
      {},
    ),
    forbid(
      'a-rule-reads-no-format-and-no-test',
      { path: core('rules') },
      { path: core('artifacts', 'formats', 'tests', 'model/tests.ts') },
    ),
    forbid(
      'a-rule-imports-no-other-rule',
      { path: '^src/core/rules/([^/]+)/' },
      { path: '^src/core/rules/[^/]+/', pathNot: '^src/core/rules/($1|shared)/' },
    ),
    forbid(
      'only-the-list-names-rules',
      { pathNot: '^src/core/rules/([^/]+/|index.ts)' },
      { path: '^src/core/rules/[^/]+/' },
    ),
    forbid(
      'the-cluster-words-and-draws-no-fault',
      { path: core('cluster') },
      { path: core('model/(faults|charts|sections).ts') },
    ),
    forbid(
      'the-cluster-passes-on-no-format',
      { path: core('cluster') },
      { path: core('formats'), dependencyTypes: ['export'] },
    ),
    forbid('blame-names-no-rule', { path: core('blame') }, { path: core('rules') }),
    forbid(
      'systemd-needs-no-run',
      { path: core('systemd') },
      { path: '^src/core/', pathNot: core('model', 'systemd') },
    ),
    forbid(
      'core-knows-no-surface',
      { path: '^src/core/' },
      { path: '^(src/(cli|extension)|webview)/' },
    ),
    forbid('cli-needs-no-extension', { path: '^src/cli/' }, { path: '^(src/extension|webview)/' }),
    forbid(
      'vscode-only-on-the-main-thread',
      { path: '^(src/(core|cli)/|src/extension/engine/main|webview/)' },
      { path: '^vscode$|@types/vscode/' },
    ),
    forbid(
      'surfaces-use-the-entry',
      { path: '^src/(cli|extension)/' },
      { path: '^src/core/', pathNot: core('model', 'systemd/index.ts', 'index.ts') },
    ),
    forbid(
      'the-entry-offers-tables-and-pure-functions',
      { path: core('index.ts') },
      { pathNot: core(...doors, ...pure), dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'pure-functions-read-no-disk',
      { path: core(...pure) },
      { path: '^(node:)?(fs|child_process|worker_threads)' },
    ),
    forbid('webview-needs-no-node', { path: '^webview/' }, { dependencyTypes: ['core'] }),
    forbid(
      'webview-imports-only-the-model',
      { path: '^webview/' },
      { path: '^src/core/', pathNot: core('model', 'systemd'), dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
