import * as vscode from 'vscode';

/** Text opens beside a finding's or an object's page, so that the claim and its line can be read together. */
export function columnForText(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const input = activeTabGroup.activeTab?.input;
  if (!(
    input instanceof vscode.TabInputWebview && /inquest\.(?:finding|object)$/.test(input.viewType)
  ))
    // By number, since a click in a page may make its group the active one a moment later.
    return activeTabGroup.viewColumn;
  return all.find((group) => group !== activeTabGroup)?.viewColumn ?? vscode.ViewColumn.Beside;
}
