import { QueryError } from '../../src/core/model/errors';
import type {
  Argument,
  EventName,
  HostMessage,
  Protocol,
  Reply,
  RequestName,
  ViewMessage,
} from '../../src/extension/webviews/protocol';

type Listener = (payload: unknown) => void;
type Answer = Exclude<HostMessage, { type: 'event' }>;

/** A view's end of the protocol. */
export class Client<P extends Protocol> {
  private nextId = 1;
  private readonly pending = new Map<number, (answer: Answer) => void>();
  private readonly listeners = new Map<string, Listener>();
  /** The latest event of each name that came before its listener. */
  private readonly unheard = new Map<string, unknown>();

  constructor(private readonly post: (message: ViewMessage) => void) {
    post({ type: 'ready' });
  }

  /** Rejects with the host's error, or with the signal's reason once it is aborted. */
  request<Name extends RequestName<P>>(
    name: Name,
    argument: Argument<P, Name>,
    signal?: AbortSignal,
  ): Promise<Reply<P, Name>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = this.nextId++;
      const cancel = (): void => {
        this.pending.delete(id);
        this.post({ type: 'cancel', id });
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', cancel, { once: true });
      this.pending.set(id, (answer) => {
        this.pending.delete(id);
        signal?.removeEventListener('abort', cancel);
        if (answer.type === 'reply') resolve(answer.value as Reply<P, Name>);
        else if (!answer.span) reject(new Error(answer.message));
        else reject(new QueryError(answer.message, answer.span.start, answer.span.end));
      });
      this.post({ type: 'request', id, name, argument });
    });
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

  receive(message: HostMessage): void {
    if (message.type !== 'event') return this.pending.get(message.id)?.(message);
    const listener = this.listeners.get(message.name);
    if (listener) listener(message.payload);
    else this.unheard.set(message.name, message.payload);
  }
}
