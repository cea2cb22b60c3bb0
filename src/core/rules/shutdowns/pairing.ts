import { groupBy } from '../../model/collections';
import { type Mark, type Phase, SAME_MOMENT_MS } from './marks';
import { type Instance, sameHost } from './servers';

/** The marks that one process left while it shut down. Any phase may be missing. */
export interface Paired {
  instance: Instance;
  marks: Mark[];
  /** The most exact mark of each phase. */
  phases: Partial<Record<Phase, Mark>>;
}

/** Phases of one step come in either order. */
const STEP: Record<Phase, number> = {
  started: 0,
  hooksDone: 1,
  delayOver: 1,
  rejecting: 2,
  drained: 3,
  closed: 3,
  finished: 4,
};
const EXACTNESS = { log: 2, event: 1, interval: 0 };
const LONGEST_SHUTDOWN_MS = 600_000;
const DELAY_TOLERANCE_MS = 5000;

export function pairMarks(marks: readonly Mark[]): Paired[] {
  const paired: Paired[] = [];
  const inOrder = identify(marks).sort((a, b) => a.time - b.time || STEP[a.phase] - STEP[b.phase]);
  for (const ofServer of groupBy(inOrder, serverKey).values()) {
    let current: Paired | undefined;
    for (const mark of ofServer) {
      if (!current || !continues(current, mark)) {
        current = { instance: mark.instance, marks: [], phases: {} };
        paired.push(current);
      }
      current.marks.push(mark);
      current.instance = { ...current.instance, node: current.instance.node ?? mark.instance.node };
      const held = current.phases[mark.phase];
      if (!held || EXACTNESS[mark.from] > EXACTNESS[held.from]) current.phases[mark.phase] = mark;
    }
  }
  return paired;
}

function serverKey({ instance, file, from }: Mark): string {
  const unnamed = from === 'log' ? file.replace(/\.log[^/!]*$/, '') : '';
  return `${instance.server}/${instance.pod ?? instance.node ?? unnamed}`;
}

/** Gives every mark of a host its fullest name, and a nameless log that of the marks it repeats. */
function identify(marks: readonly Mark[]): Mark[] {
  const names = [...new Set(marks.flatMap((mark) => mark.instance.node ?? []))];
  const named = marks.map((mark) => {
    const { node } = mark.instance;
    const fuller = names.filter(
      (name) => sameHost(name, node) && name.length > (node?.length ?? 0),
    );
    if (fuller.length !== 1) return mark;
    return { ...mark, instance: { ...mark.instance, node: fuller[0] ?? node } };
  });
  const isNameless = ({ instance }: Mark): boolean => !instance.node && !instance.pod;
  const known = named.filter((mark) => !isNameless(mark));
  const adopted = [...groupBy(named.filter(isNameless), serverKey).values()].flatMap((ofFile) => {
    const twins = known.filter((other) => ofFile.some((mark) => isTwin(mark, other)));
    const instance = new Set(twins.map(serverKey)).size === 1 ? twins[0]?.instance : undefined;
    return instance ? ofFile.map((mark) => ({ ...mark, instance })) : ofFile;
  });
  return [...known, ...adopted];
}

function isTwin(a: Mark, b: Mark): boolean {
  const sameKind = a.instance.server === b.instance.server && a.phase === b.phase;
  return sameKind && Math.abs(a.time - b.time) < 1000;
}

function continues({ marks, phases }: Paired, mark: Mark): boolean {
  const link = marks.find((other) => other.link)?.link;
  if (link && mark.link && mark.phase !== 'started') return link === mark.link;
  if (mark.time - (marks[0]?.time ?? 0) > LONGEST_SHUTDOWN_MS) return false;
  const earlier = marks.filter((other) => mark.time - other.time > SAME_MOMENT_MS);
  const passed = (other: Mark): boolean =>
    other.phase === mark.phase || STEP[other.phase] > STEP[mark.phase];
  if (earlier.some(passed)) return false;
  // One process lost its end and the next its start: only the stated delay tells them apart.
  if (mark.delaySec === undefined || !phases.started) return true;
  return mark.time - mark.delaySec * 1000 - phases.started.time <= DELAY_TOLERANCE_MS;
}
