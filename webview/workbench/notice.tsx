import type { ComponentChildren, VNode } from 'preact';
import { Spinner } from '../shared/controls';

/** Stands where content would be: why there is none, or that it is on its way. */
export function Notice(props: { children: ComponentChildren; busy?: boolean }): VNode {
  return (
    <div class="notice" role="status">
      {props.busy && <Spinner label="Loading" />}
      {props.children}
    </div>
  );
}
