import { errorMessage } from '../../src/core/model/errors';
import type { Position } from '../../src/core/model/records';
import type { Argument, RequestName } from '../../src/core/model/channel';
import type { WorkbenchProtocol } from '../../src/extension/workbench/protocol';
import { connect } from '../shared/vscode';

export const host = connect<WorkbenchProtocol>();

/** Carries the message of each action that fails, as an `error` event. */
export const failures = new EventTarget();

/** Asks for something to be done. Nobody waits for it, so a failure is shown at the page's foot. */
export function act<Name extends RequestName<WorkbenchProtocol>>(
  name: Name,
  argument: Argument<WorkbenchProtocol, Name>,
): void {
  host.request(name, argument).catch(reportFailure);
}

export function openLine({ file, line }: Position): void {
  act('openLine', { file, line });
}

export function reportFailure(error: unknown): void {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  failures.dispatchEvent(new ErrorEvent('error', { message: errorMessage(error) }));
}
