// Made-up runs of two clusters, east and west, whose nodes have the same names.
import { describe, expect, it } from 'vitest';
import { crashes, journal, report, started, tick } from '../../support/journal';
import { audit, event, heartbeat, klog, lateEvent, shutdown } from '../../support/prow-run';
import { openFiles } from '../../support/run';

const list = (items) => JSON.stringify({ kind: 'List', items }, null, 2);
const lines = (all) => `${all.join('\n')}\n`;

async function open(east, west, outside = {}) {
  const under = (cluster, files) =>
    Object.entries(files).map(([name, text]) => [`clusters/${cluster}/${name}`, text]);
  const { triage } = await openFiles({
    ...Object.fromEntries([...under('east', east), ...under('west', west)]),
    ...outside,
  });
  const of = (rule) => triage.findings.filter((finding) => finding.rule === rule);
  const homes = (rule) => of(rule).map(({ subjects }) => subjects[0].cluster);
  const byHome = (rule, home) => of(rule).find(({ subjects }) => subjects[0].cluster === home);
  return { triage, of, homes, byHome };
}

const QUIET = { journalctl: journal([tick(1), tick(401)]) };

describe('units', () => {
  it('one restart in each cluster is no loop', async () => {
    const { of } = await open(
      { journalctl: journal(crashes(1)) },
      { journalctl: journal(crashes(2, { from: 10 }).slice(4)) },
    );
    expect(of('restart-loop')).toEqual([]);
  });

  it.each([
    ['east', ['unit-down']],
    ['west', []],
  ])('a kubelet that failed in east, and a test that waits in %s', async (cluster, causes) => {
    const failed = [
      started(0, 'kubelet.service - Kubelet'),
      [100, "kubelet.service: Failed with result 'exit-code'."],
      tick(400),
    ];
    const failure = `cluster ${cluster}: the kubelet is not healthy`;
    const { triage, of } = await open({ journalctl: journal(failed) }, QUIET, {
      'report.xml': report({ TestJoin: failure }),
    });
    expect(of('unit-down')[0].subjects).toMatchObject([{ kind: 'Unit', cluster: 'east' }]);
    const blamed = triage.tests[0].causes.map(({ finding }) => finding.replace(/-\d+$/, ''));
    expect(blamed).toEqual(causes);
  });

  it("takes no settings from the other cluster's copy of the unit", async () => {
    const unit = '[Unit]\nStartLimitBurst=77\n[Service]\nExecStart=/bin/dns\nRestart=always\n';
    const { of } = await open({ journalctl: journal(crashes(6)) }, { 'dns.service': unit });
    expect(of('restart-loop')).toHaveLength(1);
    expect(JSON.stringify(of('restart-loop'))).not.toContain('clusters/west');
  });
});

describe('API servers', () => {
  it('shutdowns at one time are two, each with its own requests', async () => {
    const log = 'audit_logs/kube-apiserver/master-0-audit.log';
    const { homes, byHome } = await open(
      { 'events.json': list([...shutdown(), lateEvent()]), [log]: lines(heartbeat()) },
      {
        'events.json': list(shutdown('master-0', 1)),
        [log]: lines([...heartbeat(1), audit(65, 500)]),
      },
    );
    expect(homes('late-requests').sort()).toEqual(['east', 'west']);
    expect(byHome('late-requests', 'east').facts.outcomes.serverError).toBe(0);
    expect(byHome('late-requests', 'west').facts.outcomes.serverError).toBe(1);
  });

  it("one cluster's shutdown does not tell how the other's server ended", async () => {
    const warning = event(90, 'NonGracefulTermination', { message: 'did not terminate' });
    const { of } = await open(
      { 'events.json': list(shutdown()) },
      { 'events.json': list([warning]) },
    );
    expect(of('ungraceful-termination')).toMatchObject([
      { facts: { ending: 'no-shutdown-seen' }, subjects: [{ cluster: 'west' }] },
    ]);
  });

  it("one cluster's start does not end the other's outage", async () => {
    const said = (...entries) => ({
      journalctl: journal(
        entries.map(([sec, verb]) => [sec, `${verb} kube-apiserver.service - API.`]),
      ),
    });
    const { of } = await open(said([0, 'Started'], [20, 'Stopping']), said([40, 'Started']));
    expect(of('api-outage')).toMatchObject([
      { subjects: [{ cluster: 'east' }], facts: { outages: [{ to: null }] } },
    ]);
  });

  it("the other cluster's clients and shutdowns are no part of a shutdown's account", async () => {
    const { byHome } = await open(
      { 'events.json': list([...shutdown(), lateEvent()]) },
      {
        'events.json': list(shutdown('master-1', -30)),
        'proxy.log': lines([klog(30, 'Failed to watch *v1.Service: EOF')]),
      },
    );
    const account = JSON.stringify(byHome('late-requests', 'east'));
    expect(account).toContain('clusters/east');
    expect(account).not.toMatch(/clusters\/west|master-1/);
  });

  it('a copy of the Events outside both folders is no third server', async () => {
    const events = { 'events.json': list(shutdown()) };
    expect((await open(events, QUIET, events)).homes('late-requests')).toEqual(['east']);
  });
});
