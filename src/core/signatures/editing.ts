export { appendSignature } from './append';
export { parseSignatures } from './file';
