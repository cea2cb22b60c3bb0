import { InputError, messageOf, QueryError } from '../../core/model/errors';
import type { OpenOptions, Progress, Run, Triage } from '../../core/model/run';

export type RunMethod = Exclude<keyof Run, 'close'>;

export type OpenRequest = { path: string } & Pick<
  OpenOptions,
  'cacheDir' | 'cacheLimitBytes' | 'reindex'
>;

/** Everything that the engine's process can be asked. */
export interface Calls extends Pick<Run, RunMethod> {
  open(request: OpenRequest, signal?: AbortSignal): Promise<void>;
  clearCache(request: {
    cacheDir: string;
    keep: string[];
  }): Promise<{ runs: number; bytes: number }>;
}

export type RequestOf<Method extends keyof Calls> = Parameters<Calls[Method]>[0];
export type ReplyOf<Method extends keyof Calls> = Awaited<ReturnType<Calls[Method]>>;

export type ToEngine =
  | { type: 'call'; id: number; method: keyof Calls; request: unknown }
  | { type: 'cancel'; id: number };

export type EngineEvent =
  { type: 'progress'; progress: Progress } | { type: 'early-triage'; triage: Triage };

export type FromEngine =
  | { type: 'reply'; id: number; value: unknown }
  | { type: 'error'; id: number; error: PackedError }
  | EngineEvent;

/** An error as plain data, since a class does not cross a process. */
export type PackedError = { message: string; stack?: string } & (
  { kind: 'query'; start: number; end: number } | { kind: 'input' | 'other' }
);

export function packError(error: unknown): PackedError {
  const common = {
    message: messageOf(error),
    stack: error instanceof Error ? error.stack : undefined,
  };
  if (error instanceof QueryError) {
    return { ...common, kind: 'query', start: error.start, end: error.end };
  }
  return { ...common, kind: error instanceof InputError ? 'input' : 'other' };
}

export function unpackError(packed: PackedError): Error {
  const error =
    packed.kind === 'query'
      ? new QueryError(packed.message, packed.start, packed.end)
      : new (packed.kind === 'input' ? InputError : Error)(packed.message);
  error.stack = packed.stack;
  return error;
}
