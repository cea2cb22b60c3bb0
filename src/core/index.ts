export { clearCache } from './indexing/cache/run-folder';
export { openRun } from './run/open-run';
