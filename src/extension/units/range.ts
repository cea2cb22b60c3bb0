import * as vscode from 'vscode';
import type { TextRange } from '../../core/model/places';

export function toRange({ line, column, endLine, endColumn }: TextRange): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}
