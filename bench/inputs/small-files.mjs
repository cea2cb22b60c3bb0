// Made-up folders of many small logs.
import { klogLines } from './text-lines.mjs';

const FILES_PER_FOLDER = 200;

/** Five lines from each of `count` pods. */
export function smallLogs(count) {
  const nextLine = klogLines(4);
  return Array.from({ length: count }, (_, index) => ({
    name: nameOf(index),
    text: () => Array.from({ length: 5 }, nextLine).join(''),
  }));
}

/** They begin alike and all differ in size, which is the worst case in the search for copies. */
export function logsWithOneBanner(count) {
  const nextLine = klogLines(5);
  const banner = Array.from({ length: 4 }, nextLine).join('');
  return Array.from({ length: count }, (_, index) => ({
    name: nameOf(index),
    text: () => `${banner}${nextLine()}${'.'.repeat(index + 1)}\n`,
  }));
}

export function oneLineLogs(count) {
  return Array.from({ length: count }, (_, index) => ({
    name: nameOf(index),
    text: () => `line ${index}\n`,
  }));
}

function nameOf(index) {
  return `shard-${Math.floor(index / FILES_PER_FOLDER)}/pods/shop_web-${index}_server.log`;
}
