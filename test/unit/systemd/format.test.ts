import { expect, it } from 'vitest';
import { UNIT_DUMP } from '../../../src/core/formats/units';
import { budgetOfDump, findProfile, joinDumps } from '../../../src/core/systemd';
import { openFiles } from '../../support/run';
import { service } from './support';

const SHOW =
  'Type=notify\nRestart=on-failure\nRestartUSec=2s\nTimeoutStartUSec=1min 30s\nTimeoutStopUSec=30s\nTimeoutStopFailureMode=terminate\nStartLimitIntervalUSec=12min\nId=app.service\n';
const CAT = `# /lib/systemd/system/app.service\n# /etc/systemd/system/old.service\n${service('Restart=always')}\n# /etc/systemd/system/app.service.d/a.conf\n[Service]\nRestartSec=7\n`;

async function budgetsIn(files) {
  const { store, triage } = await openFiles(files);
  const documents = store.documents(UNIT_DUMP);
  const all = documents.map(({ data }) => data);
  const budgets = documents
    .filter(({ data }) => data.kind !== 'drop-in')
    .map(({ data, file }) => budgetOfDump(joinDumps(data, all), file, findProfile('azurelinux-3')));
  return { budgets, formats: triage.files.map(({ format }) => format) };
}

it.each([
  ['as printed', SHOW],
  ['with a BOM, a prompt and CRLF', `\uFEFF$ systemctl show app\n${SHOW}`.replaceAll('\n', '\r\n')],
  ['with blank lines', SHOW.replaceAll('\n', '\n\n')],
])('reads systemctl show %s, which outranks the profile', async (_, text) => {
  const { budgets, formats } = await budgetsIn({ 'node/out.txt': text });
  expect(formats).toEqual(['unit']);
  expect(budgets).toMatchObject([{ name: 'app.service', thresholdSec: 144 }]);
  expect(budgets[0].modes[1]).toMatchObject({ mode: 'hung-start', cycleSec: 122 });
});

it('tells the units of one systemctl show apart', async () => {
  const { budgets } = await budgetsIn({
    out: `${SHOW}\n${SHOW.replace('app', 'other').replace('=2s', '=3s')}`,
  });
  expect(budgets.map(({ name, settings }) => [name, settings.RestartSec])).toEqual([
    ['app.service', 2],
    ['other.service', 3],
  ]);
});

it.each([
  ['as printed', CAT],
  ['in colour', CAT.replace(/^# \/.*/gm, '\x1b[0;1;34m$&\x1b[0m')],
])('reads systemctl cat %s, citing its lines', async (_, text) => {
  const [{ name, settings, origins, dropIns }] = (await budgetsIn({ 'cat.txt': text })).budgets;
  expect([name, settings.Restart, settings.RestartSec, dropIns.length]).toEqual([
    'app.service',
    'always',
    7,
    1,
  ]);
  expect([origins.RestartSec.file.file, origins.RestartSec.directive.range.line]).toEqual([
    'cat.txt',
    13,
  ]);
});

it('joins a copied unit file with the drop-ins beside it', async () => {
  const { budgets } = await budgetsIn({
    'a/app.service': service(),
    'a/app.service.d/1.conf': '[Service]\nRestartSec=7\n',
    'b/app.service.d/2.conf': '[Service]\nRestartSec=8\n',
  });
  expect(budgets).toMatchObject([{ settings: { RestartSec: 7, TimeoutStopFailureMode: 'abort' } }]);
});

it('leaves alone a log that quotes a unit, and other files of keys and values', async () => {
  const log = `${'+ echo provisioning\n'.repeat(20)}${CAT}`;
  const { budgets, formats } = await budgetsIn({
    'setup.log': log,
    'os-release': 'NAME=Linux\nID=linux\n',
  });
  expect(budgets).toEqual([]);
  expect(formats).not.toContain('unit');
});
