import path from 'node:path';
import * as vscode from 'vscode';
import type { Progress } from '../../core/model/run';
import { formatBytes, shorten } from '../../core/model/text';
import { plainText } from '../plain-text';

/** A run that comes from the cache is open before a notification could be read. */
const QUIET_MS = 700;

/** Shows a notification with a Cancel button for as long as `work` lasts. */
export async function withIndexingProgress(
  title: string,
  onCancel: () => void,
  work: (onProgress: (progress: Progress) => void) => Promise<void>,
): Promise<void> {
  let bar: vscode.Progress<{ message: string; increment: number }> | undefined;
  let shownPercent = 0;
  let latest: Progress | undefined;
  const show = (): void => {
    if (!bar || !latest) return;
    const percent = Math.min(100, (100 * latest.bytesDone) / Math.max(1, latest.bytesTotal));
    bar.report({ message: describe(latest), increment: Math.max(0, percent - shownPercent) });
    shownPercent = Math.max(shownPercent, percent);
  };
  const done = work((progress) => {
    latest = progress;
    show();
  });
  const timer = setTimeout(() => {
    void vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: plainText(title),
        cancellable: true,
      },
      (progress, token) => {
        bar = progress;
        show();
        token.onCancellationRequested(onCancel);
        return Promise.allSettled([done]);
      },
    );
  }, QUIET_MS);
  await done.finally(() => clearTimeout(timer));
}

/** For work that is mostly over at once, as reading a line is unless its file must be unpacked. */
export async function withProgressIfSlow(title: string, work: Promise<unknown>): Promise<void> {
  const options = { location: vscode.ProgressLocation.Notification, title: plainText(title) };
  const timer = setTimeout(
    () => void vscode.window.withProgress(options, () => Promise.allSettled([work])),
    QUIET_MS / 2,
  );
  await work.finally(() => clearTimeout(timer));
}

function describe({ phase, bytesDone, bytesTotal, file }: Progress): string {
  if (phase === 'analysing') return 'looking for the cause…';
  const amount = `${formatBytes(bytesDone)} of ${formatBytes(bytesTotal)}`;
  return file ? plainText(`${amount}, ${shorten(path.posix.basename(file), 30)}`) : amount;
}
