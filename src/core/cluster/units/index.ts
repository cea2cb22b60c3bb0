export { type EventKind, RESTART_PHRASES, shortUnitName, type UnitEvent } from './events';
export * from './last-words';
export * from './lives';
export * from './roles';
export { budgetInRun, type UnitSettings } from './settings';
export { MANAGER, type Track, unitTracks } from './tracks';
