export * from './clean-up';
export * from './failures';
export * from './reported';
export * from './scrapes';
export * from './slow-rows';
export * from './summaries';
export * from './table';
export * from './violations';
