import { after, before, it } from 'mocha';
import { smallRun, smallWorkspace } from './small-run';
import { launch, openFile, page, screenshot, tempFolder, treeRow, webviewFrame } from './support';

before(async () => {
  process.env.INQUEST_OPEN_RUN = tempFolder(smallRun);
  await launch({ restricted: true, files: { ...smallWorkspace, '.inquest/open-sample': '' } });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
});

after(() => {
  delete process.env.INQUEST_OPEN_RUN;
});

it('indexes a run at start, as npm start asks it to', async () => {
  await treeRow('TestCheckout').waitFor();
  await treeRow('Audit logs').waitFor();
});

it('puts a lens on the failed Go test, which opens its finding', async () => {
  await openFile('cart_test.go');
  await page.locator('.codelens-decoration a', { hasText: /no\scart|TestCheckout/ }).click();
  await (await webviewFrame('.finding h1')).getByText('no cart').first().waitFor();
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
