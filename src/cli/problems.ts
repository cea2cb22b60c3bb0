import type { Problem } from '../core/model/files';
import type { Triage } from '../core/model/run';
import { plural, shorten } from '../core/model/text';
import { warn } from './output';

const MAX_FILE_PROBLEMS = 5;

/** Says on standard error what could not be read or analysed. */
export function warnOfProblems({ problems, files }: Triage, runName?: string): void {
  const lead = runName === undefined ? '' : `${runName}: `;
  for (const problem of problems) warn(lead + describe(problem));
  warnOfUnread(
    files.flatMap((file) => file.problems),
    lead,
  );
}

export function warnOfUnread(unread: readonly Problem[], lead = ''): void {
  for (const problem of unread.slice(0, MAX_FILE_PROBLEMS)) warn(lead + describe(problem));
  const rest = unread.length - MAX_FILE_PROBLEMS;
  if (rest > 0) warn(`${lead}${plural(rest, 'more problem')}; triage --format json lists all`);
}

function describe({ file, line, message }: Problem): string {
  const place = line === null ? file : `${file}:${line}`;
  return [place, shorten(message, 300)].filter(Boolean).join(': ');
}
