import type { Tree } from '@vscode/tree-sitter-wasm';
import { memoize } from '../../model/collections';
import { type Checkout, readSource, type SourceFile } from '../checkout';
import { type Language, parse, type SyntaxNode } from '../parser';

export interface ParsedFile extends SourceFile {
  text: string;
  syntax: SyntaxNode;
}

/** A tree takes dozens of times the memory of its text. */
const MAX_KEPT_CHARACTERS = 2_000_000;

/** Keeps parsed files from one search to the next, since a file's tests often time out together. */
export class Forest {
  private readonly byLanguage = new Map<Language, Trees>();

  constructor(readonly checkout: Checkout) {}

  /** Trees given out earlier may be freed by this call. */
  treesIn(language: Language): Trees {
    if ((this.byLanguage.get(language)?.characters ?? 0) > MAX_KEPT_CHARACTERS) this.free();
    const trees = this.byLanguage.get(language) ?? new Trees(this.checkout, language);
    this.byLanguage.set(language, trees);
    return trees;
  }

  free(): void {
    for (const trees of this.byLanguage.values()) trees.free();
    this.byLanguage.clear();
  }
}

/** Parsed files of one language, which are freed together. */
export class Trees {
  characters = 0;
  private readonly files = new Map<string, ParsedFile>();
  private readonly trees: Tree[] = [];
  private readonly readText = memoize(readSource);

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
    this.characters += text.length;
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
      if (!hint.test(this.readText(source))) continue;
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
