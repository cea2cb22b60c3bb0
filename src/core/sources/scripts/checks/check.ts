import type { Command } from '../shell/flow';
import type { ShellNode } from '../shell/tree';
import type { UnitScript } from '../unit-script';
import { sourceExtent, type Extent, type Traced } from '../traced';

export interface ScriptCheck {
  code: string;
  check(script: UnitScript): Objection[];
}

export interface Objection {
  command: Command;
  message: string;
  related?: { command: Command; message: string };
  /** It is offered only if every edit has a place in this file. */
  fix?: { title: string; edits: (ScriptEdit | null)[] };
}

export interface ScriptEdit extends Extent {
  newText: string;
}

export function replacing(text: Traced | null | undefined, newText: string): ScriptEdit | null {
  const extent = text && sourceExtent(text);
  return extent ? { ...extent, newText } : null;
}

/** Puts a command ahead of the statement that holds `node`, on the same line, so that it suits any string. */
export function inserting(node: ShellNode, command: string, within?: ShellNode): ScriptEdit | null {
  let statement = node;
  const holdsStatements = (parent: ShellNode): boolean =>
    parent === within || /^(?:program|compound_statement|do_group)$/.test(parent.type);
  while (statement.parent && !holdsStatements(statement.parent)) statement = statement.parent;
  const from = statement.script.origins[statement.from]?.from;
  return from === undefined ? null : { from, to: from, newText: `${command}; ` };
}
