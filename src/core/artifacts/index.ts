export { allowanceFor, type Allowance } from './allowance';
export { CacheWriteError, makePrivateFolder, onDisk, openToRead, readFully } from './disk';
export { expandTo } from './expand';
export { fileIdentity, listInputs } from './inputs';
export { LIMITS } from './limits';
export { pace } from './pace';
export { readChunks, readHead, readLineBlocks } from './read';
export { isPlainFile } from './sniff';
export { unpack } from './unpack';
