export { clearCache } from './indexing/cache/run-folder';
export { openRun } from './run/open-run';
export { tuneCompiler } from './indexing/tune-compiler';
