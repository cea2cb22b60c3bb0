import assert from 'node:assert/strict';
import { it } from 'mocha';
import { eventually, launch, page, palette, reload, webviewFrame } from './support';

it('brings the records view and the finding page back after a reload', async () => {
  await launch();
  await palette('Inquest: Open Sample Run');
  await page.locator('.statusbar-item', { hasText: 'Inquest: 4 tests failed' }).waitFor();
  await palette('Inquest: Why Did This Run Fail?');
  const title = await (await webviewFrame('.finding h1')).locator('h1').innerText();

  await palette('Inquest: Query Records');
  let frame = await webviewFrame('.records[data-painted]');
  await frame.getByRole('combobox').fill('-level:debug');
  await page.keyboard.press('Enter');
  await frame.locator('[data-painted="-level:debug"]').waitFor();
  await frame.getByRole('button', { name: 'Show Local Time' }).first().click();
  await frame.getByRole('grid').press('End');
  await page.keyboard.press('Enter');
  const shown = () =>
    frame.locator('.total, .record[aria-selected=true], .detail .place').allInnerTexts();
  await frame.locator('.detail .place').waitFor();
  const before = await shown();

  await reload();
  frame = await webviewFrame('[data-painted="-level:debug"]');
  await eventually(async () => assert.deepEqual(await shown(), before));
  await frame.getByRole('button', { name: 'Show UTC' }).first().waitFor();

  await page.getByRole('tab', { name: 'cannot be scheduled' }).click();
  assert.equal(await (await webviewFrame('.finding h1')).locator('h1').innerText(), title);
});
