import type { Services, Workbench } from '../api';
import { RunPanels } from './panels';

/** `follow` may wrap the workbench. Links within the pages go through the wrapper too. */
export function createWorkbench(
  services: Omit<Services, 'workbench'>,
  follow = (plain: Workbench): Workbench => plain,
): Workbench {
  const workbench = follow({
    async showFinding(run, id, { preserveFocus = false } = {}) {
      const { host } = findings.show(run, 'Finding', preserveFocus);
      host.emit('showFinding', { id, focus: !preserveFocus });
    },
    async showRecords(run, target = {}) {
      records.show(run, `Records: ${run.name}`).host.emit('showRecords', target);
    },
    async showObject(run, address) {
      objects.show(run, address.name).host.emit('showObject', address);
    },
    currentSelection: (run) => records.get(run)?.selection,
  });
  const records = new RunPanels('records', { ...services, workbench });
  const findings = new RunPanels('finding', { ...services, workbench });
  const objects = new RunPanels('object', { ...services, workbench });
  return workbench;
}
