import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'mocha';
import {
  eventually,
  found,
  openRun,
  sampleRun,
  screenshot,
  services,
  webviewFrame,
} from './support';

for (const [rule, scriptLine, text] of [
  ['restart-loop', 61, 'Observed beside predicted'],
  ['no-restart', 36, 'systemctl start did nothing'],
]) {
  it(`the sample's ${rule} finding leads to its script line`, async () => {
    const run = await openRun(path.join(sampleRun, 'artifacts', 'restarts'));
    const finding = await found(() =>
      run.triage?.findings.find((each) => each.rule === rule && each.sources.length > 0),
    );
    const marks = finding.sources.filter(({ kind }) => kind === 'script');
    assert.deepEqual(
      marks.map(({ line }) => line),
      [scriptLine],
    );
    await (await services()).workbench.showFinding(run, finding.id);
    await eventually(async () => (await (await webviewFrame()).getByText(text).count()) > 0);
    await screenshot(rule);
  });
}
