// An engine whose run does what the query's text says, to exercise the link between the processes.
import { once } from 'node:events';
import { InputError, QueryError } from '../../../src/core/model/errors';
import { serve } from '../../../src/extension/engine/serve';

let cancelled = 0;

serve({
  openRun: async (path, options) => {
    if (path === 'missing') throw new InputError('missing: no such file or folder');
    options.onProgress({ phase: 'analysing', bytesDone: 1, bytesTotal: 2, file: null });
    return {
      close: async () => undefined,
      records: async ({ query }, signal) => {
        if (query === 'bad') throw new QueryError('Unknown field', 3, 7);
        if (query === 'crash') process.exit(9);
        if (query === 'wait') await once(signal, 'abort').then(() => cancelled++);
        return { pid: process.pid, cancelled, reindex: options.reindex };
      },
    };
  },
});
