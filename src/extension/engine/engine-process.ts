import { fork, type ChildProcess } from 'node:child_process';
import {
  unpackError,
  type Calls,
  type EngineEvent,
  type FromEngine,
  type ReplyOf,
  type RequestOf,
} from './protocol';

export interface EngineListener {
  onEvent?(event: EngineEvent): void;
  /** What the process wrote to standard error. */
  onOutput(text: string): void;
}

const EXIT_GRACE_MS = 3000;

/**
 * The core in a process of its own: it cannot stall the editor or take it down, and ending it
 * gives back all of its memory and threads.
 */
export class EngineProcess {
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly pending = new Map<
    number,
    { resolve(value: unknown): void; reject(error: unknown): void }
  >();
  private lastId = 0;
  private endedBy: Error | undefined;

  constructor(script: string, listener: EngineListener) {
    this.child = fork(script, {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // The extension host's own flags, such as its debugging port, must not be inherited.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => listener.onOutput(text));
    this.child.on('message', (message: FromEngine) => {
      if (message.type === 'reply') this.pending.get(message.id)?.resolve(message.value);
      else if (message.type === 'error') {
        this.pending.get(message.id)?.reject(unpackError(message.error));
      } else if (this.alive) listener.onEvent?.(message);
    });
    this.exited = new Promise((resolve) => {
      const onEnd = (cause: string): void => {
        this.end(new Error(`The indexing process stopped unexpectedly (${cause}).`));
        resolve();
      };
      this.child.on('error', (error) => onEnd(error.message));
      this.child.on('exit', (code, signal) => onEnd(describeExit(code, signal)));
    });
  }

  get alive(): boolean {
    return this.endedBy === undefined;
  }

  get busy(): boolean {
    return this.pending.size > 0;
  }

  async call<Method extends keyof Calls>(
    method: Method,
    request: RequestOf<Method>,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Method>> {
    signal?.throwIfAborted();
    if (this.endedBy) throw this.endedBy;
    const id = ++this.lastId;
    const cancel = (): void => {
      if (this.child.connected) this.child.send({ type: 'cancel', id });
      this.pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return (await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        this.child.send({ type: 'call', id, method, request });
      })) as ReplyOf<Method>;
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Lets the process tidy its cache, and kills it if that takes long. Calls under way fail. */
  async stop(reason: Error = runClosed()): Promise<void> {
    this.end(reason);
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_GRACE_MS);
    await this.exited;
    clearTimeout(timer);
  }

  private end(reason: Error): void {
    this.endedBy ??= reason;
    for (const call of this.pending.values()) call.reject(this.endedBy);
  }
}

export function runClosed(): Error {
  return new DOMException('The run was closed.', 'AbortError');
}

/** Whether a call ended because it was cancelled or its run was closed. */
export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  if (signal === 'SIGKILL' || signal === 'SIGABRT') return `${signal}, perhaps for lack of memory`;
  return signal ?? `exit code ${code}`;
}
