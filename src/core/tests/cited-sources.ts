import { uniqueBy } from '../model/collections';
import type { Position } from '../model/records';
import type { Attempt } from './attempt';

const MAX_CITED = 12;
/** Where Ginkgo, openshift-tests and testify say that the test failed. */
const FAILURE_SITE =
  /(?:In \[\w+[^\]\n]{0,40}\] at: |\bfail \[|Error Trace:\s+)(\S{1,400}?):(\d+)\b/g;
const PYTHON_FRAME = /File "([^"\n]{1,400})", line (\d+)/g;
const SHELL_ERROR = /(?<!\S)(\S{1,400}\.(?:sh|bash|bats))[:,] line (\d+)\b/g;
/** A closing bracket marks the header of a klog line, which names no test. */
const FILE_AND_LINE =
  /(?<![\w./\\@+~!-])((?:[A-Z]:)?[\w./\\@+~!-]{1,400}\.(?:go|py|sh|bats|java|groovy|kt|[cm]?[jt]sx?)):(\d+)(?![\d\]])/g;
const LIBRARY =
  /(?:^|\/)(?:vendor|site-packages|dist-packages|node_modules|pkg\/mod|lib\/python[\d.]*)\/|@v\d|(?:^|\/src\/)(?:runtime|testing|reflect|sync|time|internal\/\w+)\/\w+\.(?:go|s)$|^(?:testing|panic|_testmain|asm_\w+)\.go$/;
const JAVA_LIBRARY_FRAME =
  /^\s*at (?:\S+\/)?(?:java|jdk|sun|org\.(?:junit|testng|opentest4j|spockframework|assertj|hamcrest|codehaus|gradle|apache\.maven))\..*$/gm;

/** The failure's own site, then other frames, the definition, and last those in libraries. */
export function findCitedSources({
  failure = '',
  definedAt,
  explanation,
}: Partial<Attempt>): Position[] {
  const text = failure.replace(JAVA_LIBRARY_FRAME, '');
  const citedIn = (part: string, pattern: RegExp): Position[] =>
    Array.from(part.matchAll(pattern), ([, file = '', line]) => ({ file, line: Number(line) }));
  // What a test logged before it failed names lines too, so those from the reason on come first.
  const opening = explanation?.parsed.statement.split('\n')[0]?.slice(0, 60) ?? '';
  const fromReason = text.slice(text.lastIndexOf('\n', text.indexOf(opening)) + 1);
  const cited = [
    ...citedIn(text, FAILURE_SITE),
    ...citedIn(text, PYTHON_FRAME).reverse(),
    ...citedIn(text, SHELL_ERROR),
    ...citedIn(fromReason, FILE_AND_LINE),
    ...citedIn(text, FILE_AND_LINE),
    ...(definedAt ? [definedAt] : []),
  ];
  return uniqueBy(cited, ({ file, line }) => `${file}:${line}`)
    .sort((a, b) => Number(isLibrary(a.file)) - Number(isLibrary(b.file)))
    .slice(0, MAX_CITED);
}

export function isLibrary(file: string): boolean {
  return LIBRARY.test(file);
}
