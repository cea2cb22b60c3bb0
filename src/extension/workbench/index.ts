import type { Services, Workbench } from '../api';

export const createWorkbench: (services: Omit<Services, 'workbench'>) => Workbench = () => ({
  showFinding: () => Promise.resolve(),
  showRecords: () => Promise.resolve(),
  currentSelection: () => undefined,
});
