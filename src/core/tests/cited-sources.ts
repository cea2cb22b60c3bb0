import { uniqueBy } from '../model/collections';
import type { Position } from '../model/records';
import type { Attempt } from './attempt';

const MAX_CITED = 12;
/** Where Ginkgo and openshift-tests say that the test failed. */
const FAILURE_SITE = /(?:In \[\w+[^\]\n]{0,40}\] at: |\bfail \[)(\S{1,400}?):(\d+)\b/g;
const PYTHON_FRAME = /File "([^"\n]{1,400})", line (\d+)/g;
const SHELL_ERROR = /(?<!\S)(\S{1,400}\.(?:sh|bash|bats)): line (\d+):/g;
/** A closing bracket marks the header of a klog line, which names no test. */
const FILE_AND_LINE =
  /(?<![\w./\\@+~-])((?:[A-Z]:)?[\w./\\@+~-]{1,400}\.(?:go|py|sh|bats)):(\d+)(?![\d\]])/g;
const LIBRARY =
  /\/(?:vendor|site-packages|dist-packages|pkg\/mod|lib\/python[\d.]*)\/|\/go\/src\/(?:runtime|testing|reflect)\//;

/** The failure's own site, then other frames, the definition, and last those in libraries. */
export function citedSourcesOf({ failure = '', definedAt }: Attempt): Position[] {
  const cited = [FAILURE_SITE, PYTHON_FRAME, SHELL_ERROR, FILE_AND_LINE].flatMap((pattern) =>
    Array.from(failure.matchAll(pattern), ([, file = '', line]) => ({ file, line: Number(line) })),
  );
  if (definedAt) cited.push(definedAt);
  return uniqueBy(cited, ({ file, line }) => `${file}:${line}`)
    .sort((a, b) => Number(LIBRARY.test(a.file)) - Number(LIBRARY.test(b.file)))
    .slice(0, MAX_CITED);
}
