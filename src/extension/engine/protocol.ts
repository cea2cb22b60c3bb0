import type { comparisons, standalone } from '../../core';
import type { OpenOptions, Progress, RunRequests, Triage } from '../../core/model/run';
import type { ToolCall, ToolReply } from '../../core/model/tools';

export type CacheOptions = Pick<OpenOptions, 'cacheDir' | 'cacheLimitBytes'>;

export type OpenRequest = CacheOptions & { path: string; reindex?: boolean };

type Compare = ReturnType<typeof comparisons>['compare'];

/** Everything that the engine's process can be asked. */
export type EngineProtocol = {
  requests: {
    open(argument: OpenRequest): void;
    /** Passes one of the core's requests to the run that was opened. */
    ask(argument: { name: keyof RunRequests; request: unknown }): unknown;
    tool(argument: { call: ToolCall; cache: CacheOptions }): ToolReply;
    compare(argument: {
      request: Parameters<Compare>[0];
      cache: CacheOptions;
    }): Awaited<ReturnType<Compare>>;
    findRuns(argument: { folder: string }): string[];
    clearCache(argument: Parameters<typeof standalone.clearCache>[0]): {
      runs: number;
      bytes: number;
    };
  };
  events: { progress: Progress; earlyTriage: Triage };
};
