import { messageOf, QueryError } from '../../core/model/errors';
import type { EventName, Handlers, HostMessage, Protocol, ViewMessage } from './protocol';

type AnyHandler = (argument: unknown, signal: AbortSignal) => unknown;

/** The extension's end of the protocol. */
export class Host<P extends Protocol> {
  private readonly running = new Map<number, AbortController>();
  /** The latest event of each name, kept while no page is there to hear it. */
  private waiting: Map<string, unknown> | null = new Map();

  constructor(
    private readonly handlers: Handlers<P>,
    private readonly post: (message: HostMessage) => void,
  ) {}

  emit<Name extends EventName<P>>(name: Name, payload: P['events'][Name]): void {
    if (this.waiting) this.waiting.set(name, payload);
    else this.post({ type: 'event', name, payload });
  }

  receive(message: ViewMessage): void {
    if (message.type === 'request') void this.answer(message.id, message.name, message.argument);
    else if (message.type === 'cancel') this.running.get(message.id)?.abort();
    else if (message.type === 'ready') this.greet();
  }

  /** The page is gone: VS Code discards it when its tab is hidden or closed. */
  suspend(): void {
    for (const request of this.running.values()) request.abort();
    this.running.clear();
    this.waiting ??= new Map();
  }

  private greet(): void {
    // A new page numbers its requests from the start, so the last page's must not be answered.
    this.suspend();
    const events = this.waiting ?? [];
    this.waiting = null;
    for (const [name, payload] of events) this.post({ type: 'event', name, payload });
  }

  private async answer(id: number, name: string, argument: unknown): Promise<void> {
    const request = new AbortController();
    this.running.set(id, request);
    let reply: HostMessage;
    try {
      if (!Object.hasOwn(this.handlers, name)) throw new Error(`Unknown request: ${name}`);
      const handler = this.handlers[name] as AnyHandler;
      reply = { type: 'reply', id, value: await handler(argument, request.signal) };
    } catch (error) {
      reply = { type: 'error', id, message: messageOf(error) };
      if (error instanceof QueryError) reply.span = { start: error.start, end: error.end };
    }
    if (this.running.get(id) === request) this.running.delete(id);
    if (!request.signal.aborted) this.post(reply);
  }
}
