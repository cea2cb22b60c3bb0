import { isUtf8 } from 'node:buffer';

const MAX_NAME_LENGTH = 4096;

/** A name that is not UTF-8 is shown as Latin-1. */
export function decodeName(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** What macOS adds to the folders and archives that it touches. */
export function isLitter(name: string): boolean {
  return name.startsWith('._') || name === '__MACOSX' || name === '.DS_Store';
}

/**
 * A member's name as a relative path with forward slashes, or null for one to pass over. It is only
 * ever a label, but is shown in terminals and put in URIs, so it keeps no `..` or control character.
 */
export function cleanMemberName(name: string): string | null {
  const parts = name
    .slice(-MAX_NAME_LENGTH)
    .replace(/^[a-z]:[\\/]/i, '')
    .replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, '\ufffd')
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.' && part !== '..');
  if (parts.some((part) => isLitter(part) || part === '.git')) return null;
  return parts.join('/') || 'unnamed';
}

/** A repeat goes in a numbered folder, since the end of a path tells its node and server. */
export class MemberPaths {
  private readonly uses = new Map<string, number>();

  claim(archive: string, name: string): string {
    const first = `${archive}!${name}`;
    let count = this.uses.get(first) ?? 0;
    let path = first;
    if (count === 0) count = 1;
    while (this.uses.has(path)) path = `${archive}!(${++count})/${name}`;
    this.uses.set(path, 1).set(first, count);
    return path;
  }
}
