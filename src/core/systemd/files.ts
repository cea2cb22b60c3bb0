import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { decodeText } from '../model/text';

/** How the model reaches files, by absolute path. An editor puts its unsaved text here. */
export interface FileAccess {
  /** Undefined where there is no file to read. */
  read(file: string): string | undefined;
  /** Empty where there is no folder. */
  list(folder: string): string[];
  /** Undefined for anything but a symbolic link. */
  readLink(file: string): string | undefined;
}

export const MAX_UNIT_FILE_BYTES = 1024 * 1024;

export const diskFiles: FileAccess = {
  read: (file) =>
    unlessUnreadable(() => {
      const stats = statSync(file);
      if (stats.isCharacterDevice()) return '';
      if (!stats.isFile() || stats.size > MAX_UNIT_FILE_BYTES) return undefined;
      return decodeText(readFileSync(file));
    }),
  list: (folder) => unlessUnreadable(() => (existsSync(folder) ? readdirSync(folder) : [])) ?? [],
  readLink: (file) =>
    unlessUnreadable(() =>
      lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined,
    ),
};

function unlessUnreadable<Value>(access: () => Value): Value | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
