import type { OpenOptions, Progress, Run } from '../../core/model/run';
import {
  packError,
  type Calls,
  type FromEngine,
  type OpenRequest,
  type ReplyOf,
  type RequestOf,
  type ToEngine,
} from './protocol';

interface Core {
  openRun(path: string, options: OpenOptions): Promise<Run>;
  clearCache(cacheDir: string, options: { keep: string[] }): Promise<ReplyOf<'clearCache'>>;
}

const PROGRESS_INTERVAL_MS = 100;

/** Answers the parent process's calls on one run, and exits when the parent lets go. */
export function serve(core: Core): void {
  const running = new Map<number, AbortController>();
  let opening: Promise<Run> | undefined;
  let progressSentAt = 0;

  function onProgress(progress: Progress): void {
    if (progress.phase === 'indexing' && Date.now() - progressSentAt < PROGRESS_INTERVAL_MS) return;
    progressSentAt = Date.now();
    send({ type: 'progress', progress });
  }

  async function perform(
    method: keyof Calls,
    request: unknown,
    signal: AbortSignal,
  ): Promise<unknown> {
    if (method === 'clearCache') {
      const { cacheDir, keep } = request as RequestOf<'clearCache'>;
      return core.clearCache(cacheDir, { keep });
    }
    if (method === 'open') {
      const { path, ...options } = request as OpenRequest;
      opening = core.openRun(path, {
        ...options,
        signal,
        onProgress,
        onEarlyTriage: (triage) => send({ type: 'early-triage', triage }),
      });
      await opening;
      return undefined;
    }
    if (!opening) throw new Error(`"${method}" was called before a run was opened.`);
    return (await opening)[method](request as never, signal);
  }

  async function receive(message: ToEngine): Promise<void> {
    const { id } = message;
    if (message.type === 'cancel') return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const value = await perform(message.method, message.request, controller.signal);
      send({ type: 'reply', id, value });
    } catch (error) {
      send({ type: 'error', id, error: packError(error) });
    } finally {
      running.delete(id);
    }
  }

  async function shutDown(): Promise<void> {
    for (const controller of running.values()) controller.abort();
    // A run that failed to open has been reported, and has nothing to close.
    const run = await opening?.catch(() => undefined);
    await run?.close();
  }

  process.on('message', (message: ToEngine) => void receive(message));
  process.on('disconnect', () => void shutDown().finally(() => process.exit()));
}

function send(message: FromEngine): void {
  // Sending fails only when the parent has let go, and then nobody waits for the answer.
  process.send?.(message, undefined, undefined, () => undefined);
}
