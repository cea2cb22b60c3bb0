import path from 'node:path';
import { groupBy } from '../../model/collections';
import type { SourceHint, SourceMark } from '../../model/places';
import { diskFiles, profileOfLane, profilesNamed } from '../../systemd';
import { toPlace, readSource, type Checkout } from '../checkout';
import type { Definition } from '../definitions/definition';
import { analyseScripts, type ScriptDiagnostic } from '.';
import { SHELL_SIGN } from './gate';
import { reachedFrom } from './reach';

const MOST_MARKS = 3;

/** The lines, in the scripts that a test reaches, to which one of the hint's checks objects. */
export async function locateScriptHint(
  checkout: Checkout,
  hint: Extract<SourceHint, { kind: 'script' }>,
  test: { name: string; definition: Definition },
  installPaths?: Record<string, string>,
): Promise<SourceMark[]> {
  const all = checkout.files.map(({ root, file }) => path.join(root, file));
  const paths = all.filter((file) => file.includes('.service'));
  const shellFiles = (): Promise<string[]> =>
    Promise.resolve(all.filter((file) => file.endsWith('.sh')));
  const lane = profileOfLane(test.name);
  const profiles = lane ? [lane] : profilesNamed();
  const marks: SourceMark[] = [];
  const reached = await reachedFrom(checkout, test.definition);
  for (const [file, parts] of groupBy(reached, ({ source }) =>
    path.join(source.root, source.file),
  )) {
    const { source } = parts[0]!;
    const text = readSource(source);
    if (!SHELL_SIGN.test(text) || file.endsWith('.py')) continue;
    const workspace = { root: source.root, files: diskFiles, paths, installPaths };
    const language = file.endsWith('.go') ? 'go' : 'shell';
    const { diagnostics } = await analyseScripts(
      { file, language, text },
      { workspace, profiles, shellFiles },
    );
    const isWanted = ({ unit, code, range: { line } }: ScriptDiagnostic): boolean =>
      unit === hint.unit &&
      hint.codes.includes(code) &&
      parts.some((part) => part.line <= line && line <= part.endLine);
    for (const { range, message } of diagnostics.filter(isWanted)) {
      marks.push({
        ...toPlace(source, range),
        kind: 'script',
        message: `${hint.message} ${message}`,
      });
    }
  }
  return marks.slice(0, MOST_MARKS);
}
