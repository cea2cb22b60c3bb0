import { InputError, errorMessage, QueryError } from './errors';

/**
 * What one end of a channel may ask and be told, be it a process, a thread or a webview. `requests`
 * maps each name to a function from its one argument to its reply; `events` maps each name to its
 * payload. All of it is plain data.
 */
export interface Protocol {
  requests: Record<string, (argument: never) => unknown>;
  events: Record<string, unknown>;
}

export type RequestName<P extends Protocol> = keyof P['requests'] & string;
export type EventName<P extends Protocol> = keyof P['events'] & string;
export type Argument<P extends Protocol, Name extends RequestName<P>> = Parameters<
  P['requests'][Name]
>[0];
export type Reply<P extends Protocol, Name extends RequestName<P>> = Awaited<
  ReturnType<P['requests'][Name]>
>;

export type Handlers<P extends Protocol> = {
  [Name in RequestName<P>]: (
    argument: Argument<P, Name>,
    signal: AbortSignal,
  ) => Reply<P, Name> | PromiseLike<Reply<P, Name>>;
};

export type ClientMessage =
  | { type: 'ready' }
  | { type: 'request'; id: number; name: string; argument: unknown }
  | { type: 'cancel'; id: number };

export type ServerMessage =
  | { type: 'reply'; id: number; value: unknown }
  | { type: 'error'; id: number; error: PackedError }
  | { type: 'event'; name: string; payload: unknown };

type Listener = (payload: unknown) => void;
type AnyHandler = (argument: unknown, signal: AbortSignal) => unknown;

/** The end that asks. */
export class Client<P extends Protocol> {
  private nextId = 1;
  private readonly pending = new Map<
    number,
    { resolve(value: never): void; reject(error: unknown): void }
  >();
  private readonly listeners = new Map<string, Listener>();
  /** The latest event of each name that came before its listener. */
  private readonly unheard = new Map<string, unknown>();
  private closedBy: Error | undefined;

  constructor(private readonly post: (message: ClientMessage) => void) {
    post({ type: 'ready' });
  }

  get open(): boolean {
    return this.closedBy === undefined;
  }

  get busy(): boolean {
    return this.pending.size > 0;
  }

  /** Rejects with the handler's error, or with the signal's reason once it is aborted. */
  async request<Name extends RequestName<P>>(
    name: Name,
    argument: Argument<P, Name>,
    signal?: AbortSignal,
  ): Promise<Reply<P, Name>> {
    signal?.throwIfAborted();
    if (this.closedBy) throw this.closedBy;
    const id = this.nextId++;
    const cancel = (): void => {
      if (this.open) this.post({ type: 'cancel', id });
      this.pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise<never>((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        this.post({ type: 'request', id, name, argument });
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Sets the one listener of an event. Returns a function that removes it. */
  on<Name extends EventName<P>>(
    name: Name,
    listener: (payload: P['events'][Name]) => void,
  ): () => void {
    this.listeners.set(name, listener as Listener);
    const payload = this.unheard.get(name);
    if (this.unheard.delete(name)) (listener as Listener)(payload);
    return () => this.listeners.delete(name);
  }

  receive(message: ServerMessage): void {
    if (!this.open) return;
    if (message.type === 'reply') this.pending.get(message.id)?.resolve(message.value as never);
    else if (message.type === 'error') this.pending.get(message.id)?.reject(unpack(message.error));
    else if (this.listeners.has(message.name)) this.listeners.get(message.name)!(message.payload);
    else this.unheard.set(message.name, message.payload);
  }

  /** The other end is gone. Requests under way, and all later ones, fail with the first reason. */
  close(reason: Error): void {
    this.closedBy ??= reason;
    for (const request of this.pending.values()) request.reject(this.closedBy);
  }
}

/** The end that answers. */
export class Server<P extends Protocol> {
  private readonly running = new Map<number, AbortController>();
  /** The latest event of each name, kept while no client is there to hear it. */
  private waiting: Map<string, unknown> | null = new Map();

  constructor(
    private readonly handlers: Handlers<P>,
    private readonly post: (message: ServerMessage) => void,
  ) {}

  emit<Name extends EventName<P>>(name: Name, payload: P['events'][Name]): void {
    if (this.waiting) this.waiting.set(name, payload);
    else this.post({ type: 'event', name, payload });
  }

  receive(message: ClientMessage): void {
    if (message.type === 'request') void this.answer(message.id, message.name, message.argument);
    else if (message.type === 'cancel') this.running.get(message.id)?.abort();
    else if (message.type === 'ready') this.greet();
  }

  /** The client is gone, as a webview's page is when its tab is hidden. */
  suspend(): void {
    for (const request of this.running.values()) request.abort();
    this.running.clear();
    this.waiting ??= new Map();
  }

  private greet(): void {
    // A new client numbers its requests from the start, so the last one's must not be answered.
    this.suspend();
    const events = this.waiting ?? [];
    this.waiting = null;
    for (const [name, payload] of events) this.post({ type: 'event', name, payload });
  }

  private async answer(id: number, name: string, argument: unknown): Promise<void> {
    const request = new AbortController();
    this.running.set(id, request);
    let reply: ServerMessage;
    try {
      if (!Object.hasOwn(this.handlers, name)) throw new Error(`Unknown request: ${name}`);
      const handler = this.handlers[name] as AnyHandler;
      reply = { type: 'reply', id, value: await handler(argument, request.signal) };
    } catch (error) {
      reply = { type: 'error', id, error: pack(error) };
    }
    if (this.running.get(id) === request) this.running.delete(id);
    if (!request.signal.aborted) this.post(reply);
  }
}

/** An error as plain data, since a class does not cross a channel. */
interface PackedError {
  name: string;
  message: string;
  stack?: string;
  isInput: boolean;
  /** The part of a query that is at fault. */
  span?: { start: number; end: number };
}

function pack(error: unknown): PackedError {
  const { name, stack } = error instanceof Error ? error : { name: 'Error', stack: undefined };
  const span = error instanceof QueryError ? { start: error.start, end: error.end } : undefined;
  return { name, message: errorMessage(error), stack, isInput: error instanceof InputError, span };
}

function unpack({ name, message, stack, isInput, span }: PackedError): Error {
  const error = span
    ? new QueryError(message, span.start, span.end)
    : new (isInput ? InputError : Error)(message);
  return Object.assign(error, { name, stack });
}
