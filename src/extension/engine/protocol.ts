import type { OpenOptions, Progress, RunRequests, Triage } from '../../core/model/run';

export type OpenRequest = { path: string } & Pick<
  OpenOptions,
  'cacheDir' | 'cacheLimitBytes' | 'reindex'
>;

/** Everything that the engine's process can be asked. */
export type EngineProtocol = {
  requests: {
    open(argument: OpenRequest): void;
    /** Passes one of the core's requests to the run that was opened. */
    ask(argument: { name: keyof RunRequests; request: unknown }): unknown;
    clearCache(argument: { cacheDir: string; keep: string[] }): { runs: number; bytes: number };
  };
  events: { progress: Progress; earlyTriage: Triage };
};
