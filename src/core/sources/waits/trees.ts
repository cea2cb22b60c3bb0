import type { Tree } from '@vscode/tree-sitter-wasm';
import { type Checkout, readSource, type SourceFile } from '../checkout';
import { type Language, parse, type SyntaxNode } from '../parser';

export interface ParsedFile extends SourceFile {
  text: string;
  syntax: SyntaxNode;
}

/** The files that one search has parsed, which it frees together. */
export class Trees {
  private readonly files = new Map<string, ParsedFile>();
  private readonly trees: Tree[] = [];

  constructor(
    readonly checkout: Checkout,
    private readonly language: Language,
  ) {}

  async open({ root, file }: SourceFile): Promise<ParsedFile> {
    const known = this.files.get(`${root}/${file}`);
    if (known) return known;
    const text = readSource({ root, file });
    const tree = await parse(this.language, text);
    this.trees.push(tree);
    const parsed = { root, file, text, syntax: tree.rootNode };
    this.files.set(`${root}/${file}`, parsed);
    return parsed;
  }

  /** The first of `sources` in which `find` succeeds. Only those that fit `hint` are parsed. */
  async search(
    sources: readonly SourceFile[],
    hint: RegExp,
    find: (syntax: SyntaxNode) => SyntaxNode | null | undefined,
  ): Promise<Located | undefined> {
    for (const source of sources) {
      if (!hint.test(readSource(source))) continue;
      const file = await this.open(source);
      const node = find(file.syntax);
      if (node) return { file, node };
    }
    return undefined;
  }

  free(): void {
    for (const tree of this.trees) tree.delete();
  }
}

export interface Located {
  file: ParsedFile;
  node: SyntaxNode;
}
