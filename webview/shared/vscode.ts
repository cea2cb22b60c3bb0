import { useCallback, useState } from 'preact/hooks';
import { Client, type Protocol, type ServerMessage } from '../../src/core/model/channel';

const vscode = acquireVsCodeApi();
let saved = (vscode.getState() ?? {}) as Record<string, unknown>;

/** Call once per page. */
export function connect<P extends Protocol>(): Client<P> {
  const client = new Client<P>((message) => vscode.postMessage(message));
  window.addEventListener('message', (event: MessageEvent<ServerMessage>) =>
    client.receive(event.data),
  );
  return client;
}

/** Saved values survive hiding the tab. After a reload, the panel's serializer gets them by key. */
export function saveState(key: string, value: unknown): void {
  saved = { ...saved, [key]: value };
  vscode.setState(saved);
}

export function savedState<Value>(key: string, fallback: Value): Value {
  return (saved[key] as Value | undefined) ?? fallback;
}

/** Like `useState`, but saved. */
export function useSavedState<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => savedState(key, initial));
  const save = useCallback(
    (next: Value) => {
      saveState(key, next);
      setValue(next);
    },
    [key],
  );
  return [value, save];
}
