import * as vscode from 'vscode';
import type { ListedObject } from '../../core/model/browsing';
import { kindIcon } from '../../core/model/kind-icons';
import { formatCount } from '../../core/model/text';
import type { OpenRun, Services } from '../api';
import { isAbort } from '../engine/engine-process';
import { reportError } from '../notify';
import { plainText } from '../plain-text';

const PAGE = 100;

type Choice = vscode.QuickPickItem & Partial<ListedObject>;

/** The engine does the matching, since a run may hold more names than a list can. */
export function goToObject({ workbench, log }: Services, run: OpenRun, text = ''): void {
  const pick = vscode.window.createQuickPick<Choice>();
  let search = new AbortController();
  let limit = PAGE;

  async function fill(): Promise<void> {
    search.abort();
    const { signal } = (search = new AbortController());
    pick.busy = true;
    try {
      const { total, items } = await run.engine.findObjects({ text: pick.value, limit }, signal);
      if (signal.aborted) return;
      const more = {
        label: `$(ellipsis) Show ${formatCount(Math.min(limit, total - limit))} more`,
        description: `${formatCount(limit)} of ${formatCount(total)} shown. Type more to narrow them down.`,
        alwaysShow: true,
      };
      pick.items = [...items.map(toChoice), ...(total > limit ? [more] : [])];
      if (limit > PAGE) pick.activeItems = pick.items.slice(limit / 2, limit / 2 + 1);
      pick.busy = false;
    } catch (error) {
      if (isAbort(error)) return;
      pick.hide();
      reportError(log, error);
    }
  }

  pick.placeholder = `Go to an object of ${run.name}: part of its name, with its kind or namespace if you like`;
  pick.onDidChangeValue(() => {
    limit = PAGE;
    void fill();
  });
  pick.onDidAccept(() => {
    const [choice] = pick.selectedItems;
    if (choice?.address) {
      pick.hide();
      void workbench.showObject(run, choice.address);
    } else if (choice) {
      limit *= 2;
      void fill();
    }
  });
  pick.onDidHide(() => {
    search.abort();
    pick.dispose();
  });
  pick.show();
  // Set earlier, it would be selected, and the first key would replace it.
  pick.value = text;
  void fill();
}

function toChoice({ address, trouble }: ListedObject): Choice {
  const { kind, namespace, name, cluster } = address;
  return {
    address,
    label: `$(${trouble?.severity ?? kindIcon(kind)}) ${plainText(name)}`,
    description: plainText([kind, namespace, cluster].filter(Boolean).join(' · ')),
    detail: trouble ? plainText(trouble.text) : undefined,
    alwaysShow: true,
  };
}
