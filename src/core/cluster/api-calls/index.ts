export type { Basis, CallDetail } from './call-log';
export { isUntimed } from './classify';
export { VERB_LABELS } from './labels';
export * from './recompute';
export * from './rejections';
export * from './rows';
export * from './survey';
