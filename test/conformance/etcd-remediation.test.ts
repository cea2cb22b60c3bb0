import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/run';
import { sample, triage } from './support';

const remediations = (result) => result.findings.filter((f) => f.rule === 'etcd-remediation');
const wordsOf = (result) =>
  JSON.stringify(result.findings.map((f) => [f.title, f.summary, f.nextSteps]));

test('kcp-rightly-refused', () => {
  const result = triage(sample('workloads', 'kcp-rightly-refused', 'run'));
  expect(remediations(result)).toEqual([result.findings[0]]);
  expect(result.findings[0].facts).toMatchObject({
    cluster: 'mhc-7wq2xe',
    machine: 'mhc-7wq2xe-cp-2bnfx',
    member: 'mhc-7wq2xe-cp-2bnfx',
    members: 3,
    quorum: 2,
    unhealthyMembers: ['mhc-7wq2xe-cp-r6zkd'],
    refusals: 4,
    firstRefusal: expect.stringContaining('T11:21:14'),
    lastRefusal: expect.stringContaining('T11:25:58'),
    diagnosis: 'rightly-refused',
    safeToDelete: false,
    fixedIn: null,
  });
  expect(result.tests).toMatchObject([{ status: 'failed', findings: [result.findings[0].id] }]);
  expect(wordsOf(result)).not.toMatch(
    /already removed|restarted|Upgrade|safe to delete|API server/,
  );
});

test('kcp-two-wrong-refusals', () => {
  const result = triage(sample('workloads', 'kcp-two-wrong-refusals', 'run'));
  const facts = remediations(result).map((finding) => finding.facts);
  const shared = { quorum: 2, refusals: 3, safeToDelete: true };
  expect(facts.sort((a, b) => a.cluster.localeCompare(b.cluster))).toMatchObject([
    {
      ...shared,
      machine: 'birch-cp-w7d2n',
      member: 'ip-10-4-52-208.ec2.internal',
      members: 3,
      diagnosis: 'name-mismatch',
      fixedIn: 'v0.3.15',
    },
    {
      ...shared,
      machine: 'cedar-cp-pj3f7',
      member: null,
      members: 2,
      diagnosis: 'never-joined',
      fixedIn: 'v0.3.17',
    },
  ]);
  expect(wordsOf(result)).not.toMatch(/removed|restarted|lease|leader election|lost quorum/);
});

test("the incident's log lines, alone in a file", () => {
  const lines = readFileSync(sample('..', 'incidents', 'etcd-remediation.txt'), 'utf8').split('\n');
  const log = lines.filter((line) => line.startsWith('{"log"')).join('\n');
  expect(triage(tempFolder({ 'pasted.txt': log })).findings[0].facts).toMatchObject({
    machine: 'cp-p2gpn',
    member: 'cp-baremetal-eshaiis-cluster-0',
    members: 2,
    quorum: 2,
    diagnosis: 'member-already-removed',
  });
});
