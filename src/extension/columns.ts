import * as vscode from 'vscode';

/** Text opens beside a finding's or an object's page, so that the claim and its line can be read together. */
export function columnForText(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const input = activeTabGroup.activeTab?.input;
  if (!(
    input instanceof vscode.TabInputWebview && /inquest\.(?:finding|object)$/.test(input.viewType)
  ))
    return vscode.ViewColumn.Active;
  return all.find((group) => group !== activeTabGroup)?.viewColumn ?? vscode.ViewColumn.Beside;
}
