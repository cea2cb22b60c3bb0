import { after, before, it } from 'mocha';
import { download, launch, openFile, page, screenshot, treeRow, webviewFrame } from './support';

before(async () => {
  process.env.INQUEST_OPEN_RUN = download();
  await launch({ restricted: true, files: { '.inquest/open-sample': '' } });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
});

after(() => {
  delete process.env.INQUEST_OPEN_RUN;
});

it('explains a recording at start, as npm start asks it to', async () => {
  await treeRow('Cause: indexer cannot be scheduled: too little CPU').waitFor();
  await treeRow('Culprit: Platform reserves capacity for batch work').waitFor();
});

it('puts a lens on the culprit, which opens its finding', async () => {
  await openFile('test/e2e/platform_test.go');
  await page.locator('.codelens-decoration a', { hasText: 'batch-reserve' }).first().click();
  await (await webviewFrame('.chain')).locator('h1', { hasText: 'too little CPU' }).waitFor();
});

it('checks the shell inside a Go string', async () => {
  await openFile('test/node/scenario_localdns.go');
  await page.locator('.codelens-decoration', { hasText: /fails\safter\s10\ss/ }).waitFor();
});

it('annotates a unit file and draws its restart budget', async () => {
  await openFile('systemd/localdns.service');
  await page.locator('.codelens-decoration a', { hasText: 'Threshold 144 s' }).click();
  await (await webviewFrame('.budget')).getByText('fails after 610 s').waitFor();
  await screenshot('installed');
});
