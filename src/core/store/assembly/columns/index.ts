// The loops over a segment's rows that queries need. ../../query/kernel.ts is its only caller.
export { countAndSpanCodes, countCodes, countInBuckets } from './count';
export { keepBetween, keepNarrowCodes, keepWideCodes, markValues } from './filter';
export { find } from './search';
export {
  BITS,
  CODES,
  COUNT_CELLS,
  COUNTS,
  EARLIEST,
  LATEST,
  NUMBERS,
  TEXT,
  WANTED,
} from './layout';
