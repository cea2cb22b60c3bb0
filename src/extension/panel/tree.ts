import * as vscode from 'vscode';
import { errorMessage } from '../../core/model/errors';
import { formatCount, shorten } from '../../core/model/text';
import { icon, severityIcon, type Children, type PanelNode } from './node';

const PAGE = 100;
const LABEL_LIMIT = 200;
const PARAGRAPH_LIMIT = 800;

/** A node with its place in the tree. */
interface Row extends PanelNode {
  id: string;
  parent: Row | undefined;
}

/** Draws any tree of panel nodes, a page of children at a time. */
export class PanelTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<Row | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view: vscode.TreeView<Row>;
  /** How many children each row shows, where the user asked for more. */
  private readonly limits = new Map<string, number>();

  constructor(
    viewId: string,
    private readonly roots: (limit: number) => Children | Promise<Children>,
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  }

  refresh(): void {
    this.changes.fire(undefined);
  }

  /** Selects a row of the first two levels if the view is showing, and leaves the focus alone. */
  async select(matches: (node: PanelNode) => boolean): Promise<void> {
    if (!this.view.visible) return;
    const top = await this.getChildren();
    const below = top.filter(({ children }) => children).map((row) => this.getChildren(row));
    const row = [...top, ...(await Promise.all(below)).flat()].find(matches);
    if (row) await this.view.reveal(row);
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    return (await this.childNodes(parent)).map((node) => ({
      ...node,
      id: `${parent?.id ?? node.run.path}\n${node.key}`,
      parent,
    }));
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const label = shorten(row.label, LABEL_LIMIT);
    const description = row.description && shorten(row.description, LABEL_LIMIT);
    const opens = row.open ?? row.finding ?? row.position ?? row.source;
    return {
      id: row.id,
      label,
      description,
      // A string, unlike a MarkdownString, is never read as markup.
      tooltip: tooltipParagraphs(row)
        .map((text) => (text.length > PARAGRAPH_LIMIT ? shorten(text, PARAGRAPH_LIMIT) : text))
        .join('\n\n'),
      iconPath: row.icon,
      collapsibleState: row.children ? (row.expanded ? Expanded : Collapsed) : None,
      command: opens && { command: 'inquest.openItem', title: 'Open', arguments: [row] },
      contextValue: ['node', row.query && 'query', row.source && 'source', row.position && 'line']
        .flatMap((ability) => (ability ? `inquest-${ability}` : []))
        .join(' '),
      accessibilityInformation: {
        label: [row.status, label, description].filter(Boolean).join(', '),
      },
    };
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }

  private async childNodes(parent: Row | undefined): Promise<PanelNode[]> {
    const parentId = parent?.id ?? '';
    const limit = this.limits.get(parentId) ?? PAGE;
    try {
      const { nodes, total, after = [] } = await (parent?.children ?? this.roots)(limit);
      const last = nodes.at(-1);
      if (!last || total <= nodes.length || nodes.length < limit) return [...nodes, ...after];
      const more: PanelNode = {
        key: `more ${limit}`,
        run: last.run,
        label: `Show ${formatCount(Math.min(PAGE, total - nodes.length))} more`,
        description: `${formatCount(nodes.length)} of ${formatCount(total)} shown`,
        icon: icon('ellipsis'),
        query: parent?.query,
        open: () => {
          this.limits.set(parentId, limit + PAGE);
          this.changes.fire(parent);
        },
      };
      return [...nodes, more, ...after];
    } catch (error) {
      if (!parent) throw error;
      const label = errorMessage(error);
      return [{ key: 'error', run: parent.run, label, icon: severityIcon('error') }];
    }
  }
}

export function tooltipParagraphs(node: PanelNode): string[] {
  return (node.details ?? [node.label]).flatMap((paragraph) => paragraph || []);
}
