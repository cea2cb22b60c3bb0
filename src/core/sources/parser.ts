import { readFile } from 'node:fs/promises';
import type { Node, Parser, Tree } from '@vscode/tree-sitter-wasm';
import { assetPath } from '../model/assets';
import type { TextRange } from '../model/places';

export type SyntaxNode = Node;
export type Language = 'go' | 'python' | 'bash';

const parsers = new Map<Language, Promise<Parser>>();
let runtime: ReturnType<typeof loadRuntime> | undefined;

/** Trees live in WebAssembly memory, so `read` must return plain data and keep no node. */
export async function readSyntax<Result>(
  language: Language,
  text: string,
  read: (root: SyntaxNode) => Result | Promise<Result>,
): Promise<Result> {
  const tree = await parse(language, text);
  try {
    return await read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** The caller deletes the tree. */
export async function parse(language: Language, text: string): Promise<Tree> {
  const parser = parsers.get(language) ?? loadParser(language);
  parsers.set(language, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`The ${language} parser gave no result`);
  return tree;
}

export function nodeRange({ startPosition: start, endPosition: end }: SyntaxNode): TextRange {
  return {
    line: start.row + 1,
    column: start.column + 1,
    endLine: end.row + 1,
    endColumn: end.column + 1,
  };
}

/** Named children, without comments. */
export function listChildren(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children = node?.namedChildren ?? [];
  return children.filter((child): child is SyntaxNode => !!child && child.type !== 'comment');
}

export function listDescendants(node: SyntaxNode, ...types: string[]): SyntaxNode[] {
  return node.descendantsOfType(types).filter((found) => found !== null);
}

/** Nearest first. */
export function listAncestors(node: SyntaxNode): SyntaxNode[] {
  const ancestors: SyntaxNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}

async function loadParser(language: Language): Promise<Parser> {
  const library = await (runtime ??= loadRuntime());
  const grammar = await readFile(assetPath(`tree-sitter-${language}.wasm`));
  return new library.Parser().setLanguage(await library.Language.load(grammar));
}

async function loadRuntime(): Promise<typeof import('@vscode/tree-sitter-wasm')> {
  const library = await import('@vscode/tree-sitter-wasm');
  await library.Parser.init({ locateFile: () => assetPath('tree-sitter.wasm') });
  return library;
}
