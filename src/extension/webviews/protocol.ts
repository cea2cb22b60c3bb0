/**
 * What a view may ask and be told. `requests` maps each name to a function from its one argument
 * to its reply; `events` maps each name to its payload. All of it must survive JSON.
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
export type Reply<P extends Protocol, Name extends RequestName<P>> = ReturnType<
  P['requests'][Name]
>;

export type Handlers<P extends Protocol> = {
  [Name in RequestName<P>]: (
    argument: Argument<P, Name>,
    signal: AbortSignal,
  ) => Reply<P, Name> | PromiseLike<Reply<P, Name>>;
};

export type ViewMessage =
  | { type: 'ready' }
  | { type: 'request'; id: number; name: string; argument: unknown }
  | { type: 'cancel'; id: number };

export type HostMessage =
  | { type: 'reply'; id: number; value: unknown }
  /** `span` is the part of a query that is at fault. */
  | { type: 'error'; id: number; message: string; span?: { start: number; end: number } }
  | { type: 'event'; name: string; payload: unknown };
