import type { SourceMark } from '../model/places';
import type { TestResult } from '../model/tests';
import { isLibrary } from '../tests/cited-sources';
import { commonEnding, lineRange, pathParts, toPlace, readSource, type Checkout } from './checkout';

/** The first line in a failure's stack that is the workspace's own code. */
export function locateFrame(checkout: Checkout, test: TestResult): SourceMark[] {
  for (const { file, line } of test.citedSources.filter((frame) => !isLibrary(frame.file))) {
    // `go test` prints a bare file name, which many packages may share.
    const parts = pathParts(file);
    const isOwnFile =
      test.source && commonEnding(pathParts(test.source.file), parts) === parts.length;
    const source = isOwnFile ? test.source : checkout.rebase(file);
    const range = source && lineRange(readSource(source), line);
    if (!range || range.endColumn === range.column) continue;
    const message = test.reason ? `Failed here: ${test.reason.text}` : 'Failed here';
    return [{ ...toPlace(source, range), kind: 'frame', message }];
  }
  return [];
}
