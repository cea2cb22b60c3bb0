import { uniqueBy } from '../../model/collections';
import { type Checkout, lineRange, onlyBest, toPlace, readSource } from '../checkout';
import type { SourceFile } from '../checkout';
import { citedLines, findEach, type Finder, type Sought } from './definition';

const SCRIPT = /\.(?:sh|bash|bats)$/;
const STEP_SCRIPT = '-commands.sh';

/** The shell script that a CI step ran, or that a test is named after. */
export const findScripts: Finder = (checkout, tests) =>
  findEach(tests, (test) => {
    const source = findScript(checkout, test);
    if (!source) return undefined;
    const text = readSource(source);
    const lines = text.split('\n');
    const cited = citedLines(checkout, test, source).find((line) => lines[line - 1]?.trim());
    const body = { line: 1, column: 1, endLine: lines.length, endColumn: 1 };
    return { place: toPlace(source, lineRange(text, cited ?? 1)), body };
  });

function findScript(checkout: Checkout, test: Sought): SourceFile | undefined {
  const { kind, name, failure, citedSources = [] } = test;
  const scriptsAmong = (paths: string[]): SourceFile[] =>
    uniqueBy(
      paths.filter((file) => SCRIPT.test(file)).flatMap((file) => checkout.rebase(file) ?? []),
      (source) => source,
    );
  if (kind !== 'step') return scriptsAmong([name])[0];
  const commands = (failure ?? '').split('\n').filter((line) => line.startsWith('$ '));
  const ran = scriptsAmong([name, ...commands].flatMap((line) => line.split(/[\s"';&|()]+/)));
  if (ran.length === 1) return ran[0];
  return scriptsAmong(citedSources.map(({ file }) => file))[0] ?? registryScript(checkout, name);
}

/** OpenShift's step registry keeps step `x` in `x-commands.sh`; a job reports it as `<test>-x`. */
function registryScript(checkout: Checkout, step: string): SourceFile | undefined {
  const pod =
    step
      .replace(/ container \S+$/, '')
      .split(' ')
      .at(-1) ?? '';
  const words = pod.slice(-300).split('-');
  const scripts = words.flatMap((_, from) =>
    checkout.named(words.slice(from).join('-') + STEP_SCRIPT),
  );
  return onlyBest(scripts, ({ file }) => file.length - file.lastIndexOf('/'));
}
