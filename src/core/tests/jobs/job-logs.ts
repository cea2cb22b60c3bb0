import type { Store } from '../../store/store';
import { sharedMargin, withoutMargin } from '../console/margin';
import { readEnding, withoutAftermath, type Ending } from './ending';
import { readEnd, readStretch, type LogLine } from './log-lines';

/** The end of a log that a job itself wrote, and what that says of the job. */
export interface JobLog {
  file: string;
  lines: LogLine[];
  ending: Ending;
}

const JOB_LOG = /(?:^|[/!])(?:build[-_.]?log|\.?openshift_install[\w-]*)(?:\.txt|\.log)?(?:\.gz)?$/;
const CONSOLE_LOG =
  /(?:^|[/!])console(?:Text|Full|[-_.]?log|[-_.]?output)?(?:\.txt|\.log)?(?:\.gz)?$/;
const MAX_LOGS = 20;
const HEAD_LINES = 100;

/** The outermost logs that are a job's by name, or else those at the top that no pod or node wrote. */
export async function readJobLogs(store: Store): Promise<JobLog[]> {
  const depth = (path: string): number => path.split(/[/!]/).length;
  const outermost = (paths: string[]): number =>
    paths.reduce((least, path) => Math.min(least, depth(path)), Infinity);
  const files = store.files.filter(({ duplicateOf }) => duplicateOf === null);
  const top = outermost(files.filter(({ format }) => format !== 'archive').map(({ path }) => path));
  const logs = files
    .filter(({ source, records }) => source === 'log' && records > 0)
    .map(({ path }) => path);
  // Further down, a console's log is a machine's or a pod's.
  const named = logs.filter(
    (path) => JOB_LOG.test(path) || (CONSOLE_LOG.test(path) && depth(path) <= top + 1),
  );
  const level = named.length > 0 ? outermost(named) : top;
  const candidates = (named.length > 0 ? named : logs)
    .filter((path) => depth(path) === level)
    .slice(0, MAX_LOGS)
    .filter((path) => !isClusterLog(store, path));
  const isSurelyTheJob = named.length > 0 || files.length === 1;
  return Promise.all(
    candidates.map(async (file) => {
      const [head, end] = await Promise.all([
        readStretch(store, file, 1, HEAD_LINES),
        readEnd(store, file),
      ]);
      const margin = sharedMargin([...head, ...end]);
      const whole = end.map((line) => withoutMargin(line, margin));
      const lines = isSurelyTheJob ? withoutAftermath(whole) : whole;
      return { file, lines, ending: readEnding(head, lines, isSurelyTheJob) };
    }),
  );
}

function isClusterLog(store: Store, file: string): boolean {
  const [first] = store.segments({ file });
  return (['pod', 'node', 'unit'] as const).some((field) => first!.text(field).codes[0] !== 0);
}
