import { pathParts, type SourceFile } from '../checkout';
import { findDeclaration, declaredIn, stringValue } from '../go/syntax';
import { listChildren, listDescendants, type SyntaxNode } from '../parser';
import type { Located, ParsedFile, Trees } from './trees';

/** What `name` or `package.Name` was declared as, here or elsewhere in the workspace. */
export async function followName(
  trees: Trees,
  { file, node }: Located,
): Promise<Located | undefined> {
  const local = node.type === 'identifier' ? findDeclaration(node) : undefined;
  if (local !== undefined) return local ? { file, node: local } : undefined;
  const { name, imported } = resolve(trees, file, node);
  const sources = node.type === 'identifier' ? findPackage(trees, file) : imported;
  if (!name) return undefined;
  const hint = new RegExp(`\\b${name}\\b[ \\w.,]{0,80}=`);
  return trees.search(sources, hint, (syntax) => declaredIn(syntax, name));
}

/** The function, closure or method that a call runs. */
export async function followCall(
  trees: Trees,
  { file, node: call }: Located,
): Promise<Located | undefined> {
  const callee = call.childForFieldName('function');
  if (!callee) return undefined;
  const local = callee.type === 'identifier' ? findDeclaration(callee) : undefined;
  if (local !== undefined)
    return local?.type === 'func_literal' ? { file, node: local } : undefined;
  const { name, imported } = resolve(trees, file, callee);
  if (!name) return undefined;
  const isMethod = callee.type !== 'identifier' && imported.length === 0;
  const type = isMethod ? 'method_declaration' : 'function_declaration';
  return trees.search(
    imported.length > 0 ? imported : [file, ...findPackage(trees, file)],
    new RegExp(`^func (?:\\([^)\\n]*\\) )?${name}[([]`, 'm'),
    (syntax) =>
      listChildren(syntax).find(
        (node) => node.type === type && node.childForFieldName('name')?.text === name,
      ),
  );
}

function findPackage({ checkout }: Trees, file: SourceFile): SourceFile[] {
  return checkout.listSiblings(file).filter((sibling) => sibling.file.endsWith('.go'));
}

function resolve(
  { checkout }: Trees,
  file: ParsedFile,
  node: SyntaxNode,
): { name: string | undefined; imported: SourceFile[] } {
  const [, qualifier, name] = /^(?:([\w.]+)\.)?(\w+)$/.exec(node.text) ?? [];
  const imports = listChildren(file.syntax)
    .filter(({ type }) => qualifier && type === 'import_declaration')
    .flatMap((declaration) => listDescendants(declaration, 'import_spec'));
  for (const spec of imports) {
    const wanted = pathParts(stringValue(spec.childForFieldName('path')?.text ?? ''));
    if ((spec.childForFieldName('name')?.text ?? wanted.at(-1)) !== qualifier) continue;
    // The standard library's paths have no host.
    if (!wanted[0]?.includes('.')) return { name: undefined, imported: [] };
    const folders = wanted.slice(1).map((_, from) => wanted.slice(from + 1).join('/'));
    const imported = folders
      .map((folder) => checkout.inFolder({ root: file.root, file: folder }))
      .find((files) => files.length > 0);
    return {
      name: imported && name,
      imported: imported?.filter((found) => found.file.endsWith('.go')) ?? [],
    };
  }
  return { name, imported: [] };
}
