import { groupBy } from '../../core/model/collections';
import { tellingFolder } from '../../core/model/short-place';
import { baseName } from './wording';

/** A shared start this long would be all that a narrow panel shows. */
const LONG_PREFIX = 12;
const VISIBLE_LENGTH = 24;
const LEAD_LENGTH = 14;

/** Drops the start that a cluster's nodes share: `…master-0` for `ci-op-x7k2-b4f9-master-0`. */
export function withoutSharedStart(name: string, siblings: readonly string[]): string {
  const parts = name.split('-');
  const alike = siblings.filter((other) => other.startsWith(name.slice(0, LONG_PREFIX)));
  for (let shared = parts.length - 2; shared > 0 && alike.length > 1; shared--) {
    const prefix = `${parts.slice(0, shared).join('-')}-`;
    if (prefix.length < LONG_PREFIX) break;
    const keepsTwoParts = (other: string): boolean =>
      other.startsWith(prefix) && other.includes('-', prefix.length);
    if (alike.every(keepsTwoParts)) return `…${name.slice(prefix.length)}`;
  }
  return name;
}

/** What a narrow panel shows of a row. */
export function visibleStart(label: string): string {
  return label.slice(0, VISIBLE_LENGTH);
}

/** Turns titles that all begin `etcd on ci-op-x7k2-b4f9-` into the like of `etcd on …master-1 is down`. */
export function withoutSharedMiddles(titles: readonly string[]): Map<string, string> {
  const labels = new Map<string, string>();
  for (const alike of groupBy(titles, visibleStart).values()) {
    const parts = alike[0]!.split(/(?<=[ /-])/);
    const upTo = (count: number): string => parts.slice(0, count).join('');
    const telling = parts.findIndex((_, at) =>
      alike.some((title) => !title.startsWith(upTo(at + 1))),
    );
    // The number in a name says little without the word before it.
    const shared = upTo(Math.max(0, parts[telling - 1]?.endsWith('-') ? telling - 1 : telling));
    const lead = shared.slice(0, shared.lastIndexOf(' ', LEAD_LENGTH) + 1);
    for (const title of alike)
      labels.set(title, shared === lead ? title : `${lead}…${title.slice(shared.length)}`);
  }
  return labels;
}

/** A file's name and, if others have that name too, the nearest folder that tells it from them. */
export function distinctFileName(file: string, siblings: readonly string[]): string {
  const name = baseName(file);
  const folder = tellingFolder(
    file,
    siblings.filter((other) => baseName(other) === name),
  );
  return folder ? `${name} (${folder})` : name;
}
