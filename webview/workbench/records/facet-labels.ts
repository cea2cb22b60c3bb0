import { groupBy } from '../../../src/core/model/collections';
import { shortFileName, tellingFolder } from '../../../src/core/model/short-place';

/** About as many characters as a facet's row holds. */
const FITS = 22;
/** What a row holds beside a long count. */
const ROOM = 17;
const PART = /[^./:!_-]+[./:!_-]?|./g;

/** Long values without the start and end that they all share, since the rest tells them apart. */
export function distinguish(values: readonly string[]): string[] {
  const long = values.filter((value) => value.length > FITS).map((value) => value.match(PART)!);
  if (long.length < 2) return [...values];
  const fewest = Math.min(...long.map((parts) => parts.length));
  const isShared = (at: number): boolean => long.every((parts) => parts.at(at) === long[0]!.at(at));
  let [head, tail] = [0, 0];
  while (head < fewest - 1 && isShared(head)) head++;
  while (head + tail < fewest - 1 && isShared(-1 - tail)) tail++;

  return values.map((value) => {
    if (value.length <= FITS) return value;
    const parts = value.match(PART)!;
    let [from, to] = [head, parts.length - tail];
    const fits = (start: number, end: number): boolean =>
      parts.slice(start, end).join('').length < ROOM;
    // What room is left goes to the shared parts, those in front first.
    while (from > 0 && fits(from - 1, to)) from--;
    while (to < parts.length && fits(from, to + 1)) to++;
    const kept = parts.slice(from, to).join('');
    return `${from > 0 ? '…' : ''}${to < parts.length ? `${kept.replace(/\W$/, '')}…` : kept}`;
  });
}

/** Files by their own names, after the folder that tells them apart where those are the same. */
export function distinguishFiles(files: readonly string[]): string[] {
  const labels = new Map<string, string>();
  for (const [name, alike] of groupBy(files, shortFileName)) {
    const folders = distinguish(alike.map((file) => tellingFolder(file, alike) ?? ''));
    alike.forEach((file, at) => labels.set(file, folders[at] ? `${folders[at]}/${name}` : name));
  }
  return files.map((file) => labels.get(file)!);
}
