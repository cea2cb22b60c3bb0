export { allowanceFor, type Allowance } from './allowance';
export { CacheWriteError, readFully } from './disk';
export { expandTo } from './expand';
export { listInputs } from './inputs';
export { LIMITS } from './limits';
export { readChunks, readHead, readLineBlocks } from './read';
export { unpack } from './unpack';
export { crc32 } from './checksum';
