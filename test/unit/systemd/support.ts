import path from 'node:path';
import { analyseFile, profilesNamed } from '../../../src/core/systemd';

export const UNIT = 'app.service';

/** A service that says when it is ready, with more lines for each section. */
export function service(serviceLines = '', unitLines = '') {
  return `[Unit]\nDescription=App\n${unitLines}\n[Service]\nType=notify\nExecStart=/bin/app\n${serviceLines}\n`;
}

/** Sources held in memory, by path from the root. */
export function workspaceOf(texts, installPaths = {}) {
  const paths = Object.keys(texts).map((name) => `/${name}`);
  const files = {
    read: (file) => texts[file.slice(1)],
    readLink: () => undefined,
    list(folder) {
      const prefix = path.join(folder, '/');
      const inside = paths.filter((file) => file.startsWith(prefix));
      return [...new Set(inside.map((file) => file.slice(prefix.length).split('/')[0]))];
    },
  };
  return { root: '/', files, paths, installPaths };
}

/** Analyses the first of the files, or one unit's text. */
export function analyse(sources, { profiles = ['ubuntu-24.04'], installPaths, ignoredCodes } = {}) {
  const texts = typeof sources === 'string' ? { [UNIT]: sources } : sources;
  const options = { profiles: profilesNamed(profiles), ignoredCodes };
  return analyseFile(`/${Object.keys(texts)[0]}`, workspaceOf(texts, installPaths), options);
}

export function budget(sources, options) {
  return analyse(sources, options).budgets[0];
}

/** The files after a fix. */
export function applyFix(texts, { edits }) {
  const result = new Map(Object.entries(texts));
  const lastFirst = edits.toSorted((a, b) => (b.range?.line ?? 0) - (a.range?.line ?? 0));
  for (const edit of lastFirst) {
    const name = edit.file.slice(1);
    const text = result.get(name);
    if (edit.kind === 'create') {
      result.set(name, edit.text);
    } else if (edit.kind === 'rename') {
      result.delete(name);
      result.set(edit.newFile.slice(1), text);
    } else {
      const offset = (line, column) =>
        text
          .split(/(?<=\n)/)
          .slice(0, line - 1)
          .join('').length +
        column -
        1;
      const { line, column, endLine, endColumn } = edit.range;
      result.set(
        name,
        text.slice(0, offset(line, column)) + edit.newText + text.slice(offset(endLine, endColumn)),
      );
    }
  }
  return Object.fromEntries(result);
}
