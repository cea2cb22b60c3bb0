import fs from 'node:fs';
import path from 'node:path';
import { ginkgoSuite } from '../inputs/ginkgo-suite.mjs';
import { inTempDir, percentile, runProbe } from '../measure.mjs';

const TESTS = 5771;

export function measure({ runs }) {
  const { files, names } = ginkgoSuite(TESTS);
  const results = inTempDir((root) => {
    for (const [file, text] of Object.entries({ ...files, names: JSON.stringify(names) })) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.writeFileSync(path.join(root, file), text);
    }
    return Array.from({ length: runs }, () =>
      runProbe('marks.ts', [root, path.join(root, 'names')]),
    );
  });
  const wrong = results.find(({ missing }) => missing !== 0);
  if (wrong) throw new Error(`${wrong.missing} marks are missing`);
  const value = percentile(
    results.map(({ seconds }) => seconds),
    0.5,
  );
  const measured = `CPU time, ${Object.keys(files).length} Go files`;
  return [{ work: 'Marks for 5,771 Ginkgo specs', measured, value, limit: 3, unit: ' s' }];
}
