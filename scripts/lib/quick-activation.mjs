/** The engine and the script checks work elsewhere, so that they cannot stall the extension host. */
const NOT_IN_THE_HOST =
  /^node_modules\/(?:zod|@modelcontextprotocol)\/|^src\/core\/(?:artifacts|formats|cluster|rules|blame|indexing|run)\/|^src\/core\/sources\/scripts\/index/;

/** An esbuild plugin that spares the extension host work when it loads the extension. */
export const quickActivation = {
  name: 'quick-activation',
  setup(build) {
    // esbuild copies the members of an external module once for each file that imports it.
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'copied-once' ? { path, external: true } : { path, namespace: 'copied-once' },
    );
    build.onLoad({ filter: /^/, namespace: 'copied-once' }, () => ({
      contents: "export * from 'vscode';",
    }));
    build.onEnd(({ metafile }) => {
      const strays = Object.values(metafile?.outputs ?? {})
        .flatMap(({ inputs }) => Object.keys(inputs))
        .filter((file) => NOT_IN_THE_HOST.test(file));
      const text = `The extension host would load ${strays.slice(0, 5).join(', ')}. Ask the engine instead.`;
      return { errors: strays.length > 0 ? [{ text }] : [] };
    });
  },
};
