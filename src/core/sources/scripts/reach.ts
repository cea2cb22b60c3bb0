import path from 'node:path';
import { FileCache, readSource, type Checkout, type SourceFile } from '../checkout';
import type { Definition } from '../definitions/definition';
import { listChildren, listDescendants, readSyntax } from '../parser';

/** Lines of a file that a test may run. */
export interface Reached {
  source: SourceFile;
  line: number;
  endLine: number;
}

const MOST_REACHED = 3000;
const SCRIPT_NAME = /[\w./-]{1,200}\.(?:sh|bash)\b/g;

const declarationsIn = new FileCache((text) =>
  readSyntax('go', text, (root) =>
    listChildren(root)
      .flatMap((node) =>
        /^(?:const|var)_declaration$/.test(node.type)
          ? listDescendants(node, 'const_spec', 'var_spec')
          : [node],
      )
      .flatMap((node) => {
        const name = node.childForFieldName('name')?.text;
        const above = (node.previousNamedSibling ?? node.parent?.previousNamedSibling)?.text ?? '';
        const embedded = above.startsWith('//go:embed') ? above : '';
        const lines = { line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
        return name ? [{ name, ...lines, text: `${node.text}\n${embedded}` }] : [];
      }),
  ),
);

/**
 * The test's own lines, then the functions and constants that it names, in its package or in one
 * that it imports from the workspace, and the shell files that any of them names. Nearest first.
 */
export async function reachedFrom(
  checkout: Checkout,
  { place, body }: Definition,
): Promise<Reached[]> {
  const text = readSource(place)
    .split('\n')
    .slice(body.line - 1, body.endLine)
    .join('\n');
  const whole = { line: 1, endLine: Infinity };
  const isGo = place.file.endsWith('.go');
  const reached = [{ source: place as SourceFile, ...(isGo ? body : whole), text }];
  const seen = new Set<string>();
  const add = (found: (typeof reached)[number]): void => {
    const key = `${found.source.root}/${found.source.file}:${found.line}`;
    if (!seen.has(key) && seen.size < MOST_REACHED) reached.push(found);
    seen.add(key);
  };
  const packages = new Map<string, ReturnType<typeof declarationsVisibleIn>>();
  for (const { source, text: code } of reached) {
    for (const [name] of code.matchAll(SCRIPT_NAME)) {
      const script =
        checkout.rebase(path.posix.join(path.posix.dirname(source.file), name)) ??
        checkout.rebase(name);
      if (script) add({ source: script, ...whole, text: '' });
    }
    if (!source.file.endsWith('.go')) continue;
    if (!packages.has(source.file))
      packages.set(source.file, declarationsVisibleIn(checkout, source));
    const names = new Set(code.match(/\w+/g));
    for (const declared of await packages.get(source.file)!)
      if (names.has(declared.name)) add(declared);
  }
  return reached;
}

async function declarationsVisibleIn(
  checkout: Checkout,
  source: SourceFile,
): Promise<(Reached & { name: string; text: string })[]> {
  const imports = /^import \([^)]*\)|^import .*/m.exec(readSource(source))?.[0] ?? '';
  const isImported = ({ file }: SourceFile): boolean =>
    file.endsWith('.go') &&
    !file.endsWith('_test.go') &&
    imports.includes(`/${path.posix.dirname(file)}"`);
  const siblings = checkout.listSiblings(source).filter(({ file }) => file.endsWith('.go'));
  const found = [];
  for (const each of [source, ...siblings, ...checkout.files.filter(isImported)]) {
    for (const declared of await declarationsIn.get(each))
      found.push({ ...declared, source: each });
  }
  return found;
}
