export { type EventKind, RESTART_PHRASES, type UnitEvent } from './events';
export { explainExit } from './last-words';
export {
  downAt,
  endedByItself,
  followLives,
  type History,
  isLooping,
  type Life,
  restartedForLong,
  upMs,
} from './lives';
export {
  complaintPatterns,
  didNotFailPatterns,
  namePattern,
  NODE_UNITS,
  nodeUnitSymptoms,
  unitSubject,
} from './roles';
export { budgetInRun, type UnitSettings } from './settings';
export { journalQuery, laneName, MANAGER, type Track, UNIT_PHRASES, unitTracks } from './tracks';
