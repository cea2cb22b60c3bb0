import { useLayoutEffect, useState } from 'preact/hooks';

export interface Loaded<Value> {
  /** The latest reply. It stays while the next one loads, so that the view does not flicker. */
  value: Value | undefined;
  error: Error | undefined;
  loading: boolean;
}

/** Runs `load` whenever `inputs` change, and cancels the run before. A null `load` waits. */
export function useRequest<Value>(
  load: ((signal: AbortSignal) => Promise<Value>) | null,
  inputs: unknown[],
): Loaded<Value> {
  const [state, setState] = useState<Loaded<Value>>({
    value: undefined,
    error: undefined,
    loading: true,
  });
  useLayoutEffect(() => {
    setState((last) => (last.loading ? last : { ...last, loading: true }));
    if (!load) return;
    const request = new AbortController();
    const settle = (value: Value | undefined, error?: Error): void => {
      if (!request.signal.aborted) setState({ value, error, loading: false });
    };
    load(request.signal).then(settle, (error: Error) => settle(undefined, error));
    return () => request.abort();
  }, [load === null, ...inputs]);
  return state;
}
