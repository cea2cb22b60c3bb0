// The loops over a segment's rows that ../../query/kernel.ts and ../../repeats/audit.ts need.
export { countAndSpanCodes, countCodes, countInBuckets } from './count';
export { keepBetween, keepNarrowCodes, keepWideCodes, markValues } from './filter';
export { insertKeys, markSlots } from './repeats';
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
