import { it } from 'mocha';
import { launch, openFile, page, reload, webviewFrame } from './support';

it('keeps the restart budget over a reload, in Restricted Mode', async () => {
  await launch({ restricted: true });
  await openFile('systemd/localdns.service');
  await page.locator('.codelens-decoration a', { hasText: 'Threshold 144 s' }).click();
  await (await webviewFrame('.budget')).getByText('fails after 610 s').waitFor();

  // With the unit's tab closed, only the page itself can start the extension and name the unit.
  await page.locator('.tab', { hasText: 'localdns.service' }).click({ button: 'middle' });
  await reload();
  await (await webviewFrame('.budget')).getByText('fails after 610 s').waitFor();
});
