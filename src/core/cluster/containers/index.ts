export {
  FIRST_BACK_OFF_SEC,
  RESTART_LAG,
  restartTime,
  ROUNDING,
  timeBefore,
  type Exit,
} from './exits';
export type { ContainerHistory } from './history';
export { lastWords, tellingLine, type LogLine } from './last-words';
export * from './looping';
export { type ContainerStatus, hasFailedAgain, readStatuses } from './statuses';
