import { fork, type ChildProcess } from 'node:child_process';
import { Client, type ServerMessage } from '../../core/model/channel';
import type { EngineProtocol } from './protocol';

const EXIT_GRACE_MS = 3000;

/**
 * The core in a process of its own: it cannot stall the editor or take it down, and ending it
 * gives back all of its memory and threads.
 */
export class EngineProcess extends Client<EngineProtocol> {
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;

  /** `onOutput` hears what the process writes to standard error. */
  constructor(script: string, onOutput: (text: string) => void) {
    const child = fork(script, {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // The extension host's own flags, such as its debugging port, must not be inherited.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    super((message) => child.connected && child.send(message));
    this.child = child;
    child.stderr?.setEncoding('utf8').on('data', onOutput);
    child.on('message', (message: ServerMessage) => this.receive(message));
    this.exited = new Promise((resolve) => {
      const onEnd = (cause: string): void => {
        this.close(new Error(`The indexing process stopped unexpectedly (${cause}).`));
        resolve();
      };
      child.on('error', (error) => onEnd(error.message));
      child.on('exit', (code, signal) => onEnd(describeExit(code, signal)));
    });
  }

  /** Lets the process tidy its cache, and kills it if that takes long. Requests under way fail. */
  async stop(reason: Error = runClosed()): Promise<void> {
    this.close(reason);
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_GRACE_MS);
    await this.exited;
    clearTimeout(timer);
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
