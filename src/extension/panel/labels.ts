import { tellingFolder } from '../../core/model/short-place';
import { baseName } from './wording';

/** A shared start this long would be all that a narrow panel shows. */
const LONG_PREFIX = 12;
/** What a narrow panel shows of a row. */
const VISIBLE_LENGTH = 24;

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

/** `etcd …master-1 is down`, where other titles begin `etcd on ci-op-x7k2-b4f9-` too. */
export function withoutSharedMiddle(title: string, siblings: readonly string[]): string {
  const alike = siblings.filter((other) => other.startsWith(title.slice(0, VISIBLE_LENGTH)));
  const parts = title.split(/(?<=[ /-])/);
  const upTo = (count: number): string => parts.slice(0, count).join('');
  const telling = parts.findIndex((_, at) =>
    alike.some((other) => !other.startsWith(upTo(at + 1))),
  );
  if (telling < 0) return title;
  // A number says little without the word before it.
  const shared = upTo(/^\d/.test(parts[telling]!) ? telling - 1 : telling);
  const firstWord = shared.slice(0, shared.indexOf(' ') + 1);
  return shared === firstWord ? title : `${firstWord}…${title.slice(shared.length)}`;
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
