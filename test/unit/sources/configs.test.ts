import { describe, expect, it } from 'vitest';
import { withMarks } from '../../../src/core/sources';
import { marksOf } from './support';

describe('a unit', () => {
  const text = '[Service]\nExecStart=/bin/a\nRestart=always';
  const unit = (name) => ({ kind: 'unit', unit: name });

  it.each([
    ['dns.service', ['parts/dns.service', 'testdata/dns.service'], 'parts/dns.service'],
    ['dns@eth0.service', ['dns@.service'], 'dns@.service'],
    ['dns@eth0.service', ['dns@.service', 'dns@eth0.service'], 'dns@eth0.service'],
    ['dns.service', ['templates/dns.service.j2'], 'templates/dns.service.j2'],
    ['dns.service', ['a/dns.service', 'b/dns.service'], null],
    ['dns.service', ['localdns.service'], null],
  ])('%s among %j', async (name, files, file) => {
    const marks = await marksOf(Object.fromEntries(files.map((each) => [each, text])), unit(name));
    expect(marks).toEqual(file ? [`${file}:3 Restart=always`] : []);
  });

  it('that is not found points to the setting that maps it', () => {
    const finding = { hints: [{ kind: 'script', unit: 'dns.service' }], unknowns: [] };
    expect(withMarks(finding, []).unknowns[0]).toMatch(/dns.service.*inquest.systemd.installPaths/);
    expect(withMarks(finding, [{ kind: 'unit' }]).unknowns).toEqual([]);
  });

  it('is found by its installed path', async () => {
    const installPaths = { 'parts/resolver.conf': '/etc/systemd/system/dns.service' };
    const files = { 'parts/resolver.conf': text };
    expect(await marksOf(files, unit('dns.service'), 'none', { installPaths })).toEqual([
      'parts/resolver.conf:3 Restart=always',
    ]);
  });
});

describe('a measurement', () => {
  const call = (identifier, action) =>
    `  - Identifier: ${identifier}\n    Method: M\n    Params:\n      action: ${action}\n`;
  const files = {
    'load/config.yaml': 'steps:\n- module:\n    path: /modules/measure.yaml\n',
    'load/modules/measure.yaml': `{{if $on}}\n${call('APISimple', '{{$action}}')}${call('API', '{{$action}}')}{{end}}`,
    'density/config.yaml':
      call('API', 'start') + call('API', 'gather') + call('Wait{{$kind}}', 'gather'),
    'churn/config.yaml': call('API', 'gather'),
  };
  it.each([
    ['API', 'testing/load/config.yaml', null, ['load/modules/measure.yaml:6 - Identifier: API']],
    ['API', 'density/config.yaml', null, ['density/config.yaml:5 - Identifier: API']],
    ['API', 'density/config.yaml', 'start', ['density/config.yaml:1 - Identifier: API']],
    ['WaitJobs', null, null, ['density/config.yaml:9 - Identifier: Wait{{$kind}}']],
    ['APISimple', 'elsewhere.yaml', null, ['load/modules/measure.yaml:2 - Identifier: APISimple']],
    ['API', null, null, []],
  ])('%s in %s, %s', async (identifier, config, action, marks) => {
    expect(await marksOf(files, { kind: 'measurement', identifier, config, action })).toEqual(
      marks,
    );
  });
});
