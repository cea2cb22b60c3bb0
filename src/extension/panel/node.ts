import * as vscode from 'vscode';
import type { Finding, Severity } from '../../core/model/findings';
import type { SourcePlace } from '../../core/model/places';
import type { Position } from '../../core/model/records';
import type { OpenRun } from '../api';

/** A row of the side panel. All of its text is shown as it is, never as Markdown. */
export interface PanelNode {
  /** Unique among its siblings, and stable so that the row keeps its place and stays unfolded. */
  key: string;
  run: OpenRun;
  label: string;
  description?: string;
  /** Paragraphs of the tooltip, which are also what "Copy Text" copies. */
  details?: (string | null | undefined | false)[];
  icon?: vscode.ThemeIcon;
  /** What the icon means, for a screen reader. */
  status?: string;
  /** A click runs `open`, else shows `finding`, else `position`, else `source`. */
  open?: () => unknown;
  finding?: Finding;
  position?: Position;
  source?: SourcePlace;
  /** The records that the row stands for. */
  query?: string;
  /** The first `limit` children, and how many there are. */
  children?: (limit: number) => Children | Promise<Children>;
  expanded?: boolean;
}

export interface Children {
  nodes: PanelNode[];
  total: number;
  /** Rows that follow, however many of the others are shown. */
  after?: PanelNode[];
}

/** Children from a list, of which only those shown are made into rows. */
export function listNodes<Item>(
  items: readonly Item[],
  toNode: (item: Item, index: number) => PanelNode,
): (limit: number) => Children {
  return (limit) => ({ nodes: items.slice(0, limit).map(toNode), total: items.length });
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
}

const SEVERITY_COLOURS: Record<Severity, string> = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
};

export function severityIcon(severity: Severity): vscode.ThemeIcon {
  return icon(severity, SEVERITY_COLOURS[severity]);
}
