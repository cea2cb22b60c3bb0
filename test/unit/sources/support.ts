import { readFileSync } from 'node:fs';
import path from 'node:path';
import { locateHints, locateTests } from '../../../src/core/sources';
import { tempFolder } from '../../support/run';

export const workspaceOf = (files) => ({ roots: [tempFolder(files)] });

/** `file:line the marked text`, and ` -> the fix` if there is one. */
export function describePlace({ root, file, line, column, endColumn, fix }) {
  const lines = readFileSync(path.join(root, file), 'utf8')
    .replace(/^\uFEFF/, '')
    .split('\n');
  const text = lines[line - 1].slice(column - 1, endColumn - 1);
  return `${file}:${line} ${text}${fix ? ` -> ${fix.newText}` : ''}`;
}

const testOf = (test) => ({
  id: 't',
  kind: 'test',
  citedSources: [],
  ...(typeof test === 'string' ? { name: test } : test),
});

export async function locateIn(workspace, test) {
  const { t: place } = await locateTests({ ...workspace }, [testOf(test)]);
  return place ? describePlace(place) : null;
}

export const locate = (files, test) => locateIn(workspaceOf(files), test);

export async function marksOf(files, hint, test = 'none', settings = {}) {
  const findings = [
    { id: 'f', explains: ['t'], hints: [{ message: 'message', testId: 't', ...hint }] },
  ];
  const { f } = await locateHints({ ...workspaceOf(files), ...settings }, findings, [testOf(test)]);
  return f.map(describePlace);
}
