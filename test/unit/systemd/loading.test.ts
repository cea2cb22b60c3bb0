import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  computeBudget,
  diskFiles,
  findProfile,
  findUnits,
  layeredTree,
  rootTree,
  textTree,
  UPSTREAM,
} from '../../../src/core/systemd';
import { dropInFolders } from '../../../src/core/systemd/names';
import { tempFolder } from '../../support/run';
import { analyse, budget, service, workspaceOf } from './support';

const ETC = 'etc/systemd/system';
const VENDOR = 'usr/lib/systemd/system';
const delay = (sec) => `[Service]\nRestartSec=${sec}\n`;

function inRoot(name, files, links = {}, profile = UPSTREAM) {
  const root = tempFolder(files);
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(path.dirname(path.join(root, link)), { recursive: true });
    symlinkSync(target, path.join(root, link));
  }
  return computeBudget({ name, tree: rootTree(root, diskFiles) }, profile);
}

describe('a root tree', () => {
  it('expands an instance into template and prefix folders', () => {
    expect(dropInFolders('a-b@i-j.service')).toEqual(
      ['a-b@i-j', 'a-b@', 'a-', 'a-@i-j', 'a-@'].map((stem) => `${stem}.service.d`),
    );
  });

  it.each(['app.service', 'nick.service'])('gives %s the drop-ins of every name', (name) => {
    const files = {
      [`${VENDOR}/app.service`]: service(),
      [`${ETC}/nick.service.d/a.conf`]: delay(7),
    };
    expect(
      inRoot(name, files, { [`${ETC}/nick.service`]: `/${VENDOR}/app.service` }),
    ).toMatchObject({
      name: 'app.service',
      fragment: { path: `/${VENDOR}/app.service` },
      settings: { RestartSec: 7 },
    });
  });

  it('follows a linked folder, and reads it once', () => {
    const files = {
      [`${VENDOR}/app.service`]: service(),
      [`${VENDOR}/app.service.d/a.conf`]: delay(7),
    };
    expect(inRoot('app.service', files, { lib: '/usr/lib' })).toMatchObject({
      dropIns: [{ path: `/${VENDOR}/app.service.d/a.conf` }],
      shadowed: [],
    });
  });

  it('resolves absolute and climbing links inside the root', () => {
    const outside = tempFolder({ 'a.conf': delay(99) });
    const files = {
      'opt/app.service': service(),
      [`${outside}/a.conf`]: delay(7),
      'b.conf': '[Unit]\nStartLimitBurst=3',
    };
    const links = {
      [`${ETC}/app.service`]: '/opt/app.service',
      [`${ETC}/app.service.d/a.conf`]: `${outside}/a.conf`,
      [`${ETC}/app.service.d/b.conf`]: '../../../../../../../b.conf',
    };
    expect(inRoot('app.service', files, links).settings).toMatchObject({
      RestartSec: 7,
      StartLimitBurst: 3,
    });
  });

  it('takes a link to /dev/null or an empty file for a mask, and survives a link loop', () => {
    const vendor = { [`${VENDOR}/app.service`]: service() };
    expect(inRoot('app.service', vendor, { [`${ETC}/app.service`]: '/dev/null' }).loadState).toBe(
      'masked',
    );
    expect(inRoot('app.service', { ...vendor, [`${ETC}/app.service`]: '' }).loadState).toBe(
      'masked',
    );
    expect(inRoot('app.service', {}, { [`${ETC}/app.service`]: 'app.service' }).loadState).toBe(
      'not-found',
    );
  });

  it("outranks a profile's files and defaults", () => {
    const files = {
      [`${ETC}/app.service`]: service(),
      [`${VENDOR}/service.d/10-timeout-abort.conf`]: '[Service]\nTimeoutStopFailureMode=kill\n',
      'etc/systemd/system.conf': '[Manager]\nDefaultTimeoutStartSec=20\n',
    };
    expect(inRoot('app.service', files, {}, findProfile('azurelinux-3')).settings).toMatchObject({
      TimeoutStopFailureMode: 'kill',
      TimeoutStartSec: 20,
      TimeoutStopSec: 45,
    });
  });

  it('knows what older versions lack', () => {
    const files = {
      [`${ETC}/app.service`]: service('TimeoutAbortSec=5', 'StartLimitIntervalSec=infinity'),
      [`${ETC}/service.d/a.conf`]: delay(7),
    };
    expect(inRoot('app.service', files, {}, { ...UPSTREAM, version: 239 })).toMatchObject({
      thresholdSec: null,
      settings: { RestartSec: 0.1, TimeoutAbortSec: 90 },
    });
  });
});

describe('a source tree', () => {
  it('applies the drop-ins beside a unit, and not those of a namesake elsewhere', () => {
    const files = {
      'a/app.service': service(),
      'a/app.service.d/1.conf': delay(7),
      'b/app.service.d/2.conf': delay(8),
    };
    const { settings, origins } = budget(files);
    expect(settings.RestartSec).toBe(7);
    expect(origins.RestartSec.file.file).toBe('/a/app.service.d/1.conf');
  });

  it('orders a mapped file by its installed name', () => {
    const files = {
      'flat/z.conf': delay(7),
      'flat/app.service': service(),
      'flat/app.service.d/20.conf': delay(8),
    };
    const installPaths = { 'flat/z.conf': `/${ETC}/app.service.d/10.conf` };
    const { name, dropIns } = budget(files, { installPaths });
    expect([name, ...dropIns.map(({ file }) => file)]).toEqual([
      'app.service',
      '/flat/z.conf',
      '/flat/app.service.d/20.conf',
    ]);
  });

  it('finds the nearest unit for a drop-in opened alone', () => {
    const files = {
      'a/extra/app.service.d/1.conf': delay(7),
      'b/units/app.service': service('Restart=always'),
      'a/units/app.service': service('Restart=on-failure'),
    };
    expect(budget(files).settings).toMatchObject({ Restart: 'on-failure', RestartSec: 7 });
  });

  it('gives no verdict for a drop-in whose unit is missing', () => {
    expect(budget({ 'app.service.d/1.conf': delay(7) })).toMatchObject({
      loadState: 'not-found',
      modes: [],
    });
  });

  it('takes a D-Bus service file for no unit', () => {
    expect(analyse('[D-BUS Service]\nName=org.example\nExec=/bin/false\n')).toMatchObject({
      budgets: [],
      diagnostics: [],
    });
  });

  it('finds units by name or template, and takes a drop-in given as text', () => {
    const workspace = workspaceOf({ 'a/job@.service': service(), 'a/my-job@.service': service() });
    const [unit, ...others] = findUnits('job@1', workspace);
    const tree = layeredTree(textTree({ [`/${ETC}/job@1.service.d/a.conf`]: delay(7) }), unit.tree);
    expect([unit.file, ...others]).toEqual(['/a/job@.service']);
    expect(computeBudget({ name: unit.name, tree }, UPSTREAM).settings.RestartSec).toBe(7);
  });
});
