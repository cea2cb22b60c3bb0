import { readSyntax, type SyntaxNode } from '../../parser';
import { slice, type Traced } from '../traced';

/** A node of a shell script, as plain data that outlives the parser's tree. */
export interface ShellNode {
  type: string;
  /** Its role in the parent, such as `condition`. */
  field: string | null;
  from: number;
  to: number;
  script: Traced;
  parent: ShellNode | null;
  children: ShellNode[];
}

/** Nothing that the checks look at lies deeper, and the stack is finite. */
const MOST_DEPTH = 200;

export function parseShell(script: Traced): Promise<ShellNode> {
  return readSyntax('bash', separateAssignments(script.value), (root: SyntaxNode) => {
    const cursor = root.walk();
    const copy = (parent: ShellNode | null, depth: number): ShellNode => {
      const { nodeType: type, currentFieldName: field, startIndex: from, endIndex: to } = cursor;
      const node: ShellNode = { type, field, from, to, script, parent, children: [] };
      if (depth > MOST_DEPTH || !cursor.gotoFirstChild()) return node;
      do {
        if (cursor.nodeIsNamed && cursor.nodeType !== 'comment')
          node.children.push(copy(node, depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      return node;
    };
    try {
      return copy(null, 0);
    } finally {
      cursor.delete();
    }
  });
}

/** The grammar takes a line of `a=1 b=2` as the environment of the next line's command. */
function separateAssignments(text: string): string {
  const isAssignment = (word: string): boolean => /^\w+=[^('`\\]*$/.test(word);
  return text.replace(/^.*=.*$/gm, (line) => {
    const words = line.match(/(?:"[^"]*"|[^\s"])+/g) ?? [];
    if (words.length < 2 || !words.every(isAssignment)) return line;
    return line.replace(
      /("[^"]*")|(?<=[^\s;]) (?=\s*\w+=)/g,
      (_, quoted?: string) => quoted ?? ';',
    );
  });
}

export function nodeText({ script, from, to }: ShellNode): string {
  return script.value.slice(from, to);
}

export function tracedText({ script, from, to }: ShellNode): Traced {
  return slice(script, from, to);
}

export function findField(node: ShellNode, field: string): ShellNode | undefined {
  return node.children.find((child) => child.field === field);
}

export function descendants(node: ShellNode, type: string): ShellNode[] {
  return node.children.flatMap((child) =>
    child.type === type ? [child] : descendants(child, type),
  );
}

/** By name. */
export function functionsIn(root: ShellNode): Map<string, ShellNode> {
  return new Map(
    descendants(root, 'function_definition').flatMap((node) => {
      const [name, body] = [findField(node, 'name'), findField(node, 'body')];
      return name && body ? [[nodeText(name), body] as const] : [];
    }),
  );
}
