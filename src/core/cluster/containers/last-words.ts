import type { FullRecord, Position } from '../../model/records';
import type { ClusterObject } from '../cluster';
import type { OpenRun } from '../once';
import { logTails } from './logs';

/** A line that a container wrote, from its log or from its termination message. */
export type LogLine = Position & Pick<FullRecord, 'time' | 'level' | 'message'>;

/** An error further from the end than this was survived. */
const LAST_FEW = 3;
const PANIC = /^(?:panic: |fatal error: |Traceback \(most recent call last\))/;
const TROUBLE =
  /error|fail|fatal|unable|cannot|can't|exception|invalid|denied|refused|forbidden|not found|no such/i;
const KLOG_LEVELS: Record<string, string> = { I: 'info', W: 'warning', E: 'error', F: 'fatal' };

export function isFatal({ level, message }: LogLine): boolean {
  return level === 'fatal' || PANIC.test(message);
}

/** Of the lines that end a log, the one that says why the program stopped. Its message is one line. */
export function tellingLine(lines: readonly LogLine[]): LogLine | undefined {
  const last = lines.slice(-LAST_FEW).filter(({ level }) => level !== 'info' && level !== 'debug');
  const line =
    // Python names the exception after the traceback.
    last.find((each) => isFatal(each) && !/^Traceback[^\n]*$/.test(each.message)) ??
    last.findLast(({ level, message }) => level === 'error' || TROUBLE.test(message));
  if (!line) return undefined;
  const parts = line.message.trim().split('\n');
  return { ...line, message: parts.at(parts[0]!.startsWith('Traceback') ? -1 : 0)! };
}

/** The telling line of the latest log that has one. Without a container, any of the pod's will do. */
export async function lastWords(
  pod: ClusterObject,
  container: string | null,
  run: OpenRun,
): Promise<LogLine | undefined> {
  const tails = await logTails(pod, container, run);
  const lines = tails.flatMap(({ records }) => tellingLine(records) ?? []);
  return lines.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1);
}

/** With `FallbackToLogsOnError`, a termination message is the end of the log. */
export function messageLines(message: string, { file, line }: Position): LogLine[] {
  return message
    .split('\n')
    .filter((text) => /^\S/.test(text))
    .map((text) => {
      const [header = '', letter = ''] = /^([IWEF])\d{4} [^\]]{1,200}\] /.exec(text) ?? [];
      const level = KLOG_LEVELS[letter];
      return { file, line, time: null, level, message: text.slice(header.length) };
    });
}
