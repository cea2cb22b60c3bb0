import type * as entry from '../../core';
import { Server, type ClientMessage } from '../../core/model/channel';
import type { OpenOptions, Progress, Run } from '../../core/model/run';
import type { EngineProtocol } from './protocol';

type Core = Pick<typeof entry, 'comparisons' | 'openRun' | 'standalone' | 'Toolbox' | 'withRun'>;

const PROGRESS_INTERVAL_MS = 100;

/** Answers the parent process's requests on one run, or on any, and exits when the parent lets go. */
export function serve(core: Core): void {
  let opening: Promise<Run> | undefined;
  let toolbox: entry.Toolbox | undefined;
  let progressSentAt = 0;

  const server: Server<EngineProtocol> = new Server<EngineProtocol>(
    {
      async open({ path, ...options }, signal) {
        const onEarlyTriage: OpenOptions['onEarlyTriage'] = (triage) =>
          server.emit('earlyTriage', triage);
        opening = core.openRun(path, { ...options, signal, onProgress, onEarlyTriage });
        await opening;
      },
      async ask({ name, request }, signal) {
        if (!opening) throw new Error(`"${name}" was asked before a run was opened.`);
        return (await opening)[name](request as never, signal);
      },
      tool: ({ call, cache }, signal) => (toolbox ??= new core.Toolbox(cache)).call(call, signal),
      compare: ({ request, cache }, signal) =>
        core
          .comparisons({ withRun: (path, work) => core.withRun(path, { ...cache, signal }, work) })
          .compare(request),
      findRuns: (request) => core.standalone.findRuns(request),
      clearCache: (request) => core.standalone.clearCache(request),
    },
    // Sending fails only when the parent has let go, and then nobody waits for the answer.
    (message) => process.send?.(message, undefined, undefined, () => undefined),
  );

  function onProgress(progress: Progress): void {
    if (progress.phase === 'indexing' && Date.now() - progressSentAt < PROGRESS_INTERVAL_MS) return;
    progressSentAt = Date.now();
    server.emit('progress', progress);
  }

  async function shutDown(): Promise<void> {
    server.suspend();
    // A run that failed to open has been reported, and has nothing to close.
    const run = await opening?.catch(() => undefined);
    await run?.close();
    await toolbox?.close();
  }

  process.on('message', (message: ClientMessage) => server.receive(message));
  process.on('disconnect', () => void shutDown().finally(() => process.exit()));
}
