import type { Job } from '../model/files';
import type { Store } from '../store/store';

export const describeJob: (store: Store) => Job = () => ({
  name: null,
  build: null,
  commit: null,
  result: null,
  platform: null,
  url: null,
  started: null,
  finished: null,
});
