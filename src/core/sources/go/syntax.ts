import { listAncestors, listChildren, listDescendants, type SyntaxNode } from '../parser';

export const STRING_TYPES = ['interpreted_string_literal', 'raw_string_literal'];
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

/** `It` for `g.It(...)`, whatever the import is called. */
export function calleeName(call: SyntaxNode): string {
  const callee = call.childForFieldName('function');
  const name = callee?.type === 'selector_expression' ? callee.childForFieldName('field') : callee;
  return name?.type.endsWith('identifier') ? name.text : '';
}

export function callArguments(call: SyntaxNode): SyntaxNode[] {
  return listChildren(call.childForFieldName('arguments'));
}

/** The call that a node is an argument of. */
export function callAround(node: SyntaxNode): SyntaxNode | null {
  const list = node.parent;
  return list?.type === 'argument_list' ? list.parent : null;
}

export function stringValue(literal: string): string {
  const text = literal.slice(1, -1);
  if (literal.startsWith('`')) return text;
  return text.replace(/\\(u[\da-f]{4}|.)/gi, (_, escape: string) =>
    escape.length > 1
      ? String.fromCharCode(parseInt(escape.slice(1), 16))
      : (ESCAPES[escape] ?? escape),
  );
}

/** The key and value of `Name: "x"`. */
export function keyAndValue(element: SyntaxNode): [string, SyntaxNode | undefined] {
  const [key, value] = listChildren(element);
  return [key?.text ?? '', value?.type === 'literal_element' ? listChildren(value)[0] : value];
}

/** What a name was declared as, in the nearest scope. Null for a parameter or a loop's variable. */
export function findDeclaration(use: SyntaxNode): SyntaxNode | null | undefined {
  const name = use.text;
  for (const scope of listAncestors(use)) {
    const bound =
      scope.childForFieldName('parameters') ??
      (scope.type === 'for_statement' ? listChildren(scope)[0]?.childForFieldName('left') : null);
    if (bound && listDescendants(bound, 'identifier').some(({ text }) => text === name))
      return null;
    if (!/^(?:block|statement_list|source_file)$/.test(scope.type)) continue;
    const value = declaredIn(scope, name, scope.type === 'source_file' ? Infinity : use.startIndex);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** The last value that the statements of one scope give to a name before an offset. */
export function declaredIn(
  scope: SyntaxNode,
  name: string,
  before = Infinity,
): SyntaxNode | null | undefined {
  for (const statement of listChildren(scope).reverse()) {
    if (statement.endIndex > before) continue;
    const { type } = statement;
    if (type === 'var_declaration' || type === 'const_declaration' || type === 'var_spec_list') {
      const value = declaredIn(statement, name);
      if (value !== undefined) return value;
    }
    const isSpec = type === 'var_spec' || type === 'const_spec';
    if (!isSpec && type !== 'short_var_declaration' && type !== 'assignment_statement') continue;
    const names = isSpec
      ? listChildren(statement).filter((child) => child.type === 'identifier')
      : listChildren(statement.childForFieldName('left'));
    const index = names.findIndex(({ text }) => text === name);
    if (index < 0) continue;
    if ((statement.childForFieldName('operator')?.text ?? '=') !== '=') return null;
    return listChildren(statement.childForFieldName(isSpec ? 'value' : 'right'))[index] ?? null;
  }
  return undefined;
}
