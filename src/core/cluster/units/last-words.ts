import type { FullRecord } from '../../model/records';
import type { Store } from '../../store/store';
import { isFatal, type LogLine, tellingLine } from '../containers/last-words';
import type { Life } from './lives';
import { MANAGER } from './tracks';

/** Room for a dump of goroutines between the fatal line and the exit. */
const LINES_SEARCHED = 5000;

/** The line in which a unit said why the first of these `lives` ended. */
export async function lastWordsBeforeExit(
  store: Store,
  unit: string,
  lives: readonly Life[],
): Promise<LogLine | undefined> {
  const lines = await linesBeforeExit(store, lives[0]!);
  // A text journal names programs, not units, so in a shared one only a namesake is the service.
  let own = lines.filter(
    (each) => each.unit === unit || `${each.program?.replace(/\.sh$/, '')}.service` === unit,
  );
  if (own.length === 0 && lives.length > 1) {
    // So is whatever says the same thing just before each exit.
    const again = (await linesBeforeExit(store, lives.at(-1)!)).at(-1);
    own = lines.slice(-1).filter(({ message }) => message === again?.message);
  }
  const fatal = own.findLast(isFatal);
  return tellingLine(fatal ? [fatal] : own);
}

async function linesBeforeExit(store: Store, { start, faults, end }: Life): Promise<FullRecord[]> {
  const { file, line, node, id } = (faults[0] ?? end ?? start).record;
  // A journal may be printed newest first.
  const other = start.record.file === file ? start.record.line : 1;
  const from = Math.max(Math.min(other, line), line - LINES_SEARCHED);
  const to = Math.min(Math.max(other, line), line + LINES_SEARCHED);
  return (await store.readLines(file, from, to))
    .filter((each) => each.node === node && each.id < id)
    .filter(({ program, fields }) => program !== MANAGER || (fields.pid ?? 1) !== 1)
    .sort((a, b) => a.id - b.id);
}
