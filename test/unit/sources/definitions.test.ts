import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { locate, locateIn, workspaceOf } from './support';

describe('Ginkgo specs', () => {
  const files = {
    'e2e/names.go': 'package e2e\nconst drainTitle = "drains a node"\n',
    'e2e/shared.go': `package e2e
func UpgradeSpec() { It("upgrades", func() {}) }`,
    'e2e/pods.go': `package e2e
var _ = g.Describe("[sig-node] Pods", func() {
  g.It("restart", func() {})
  g.It("restart twice [Slow]", func() {})
  f.Context("on " + osName, feature.Windows, func() {
    framework.ConformanceIt("mount a volume", f.WithSerial(), func() {})
  })
  It(drainTitle, func() {})
  It(fmt.Sprintf("survive %d evictions", count), func() {})
  DescribeTable("resize", func(n int) {},
    Entry("up", 1),
    Entry("down", -1))
  for _, tc := range []row{{name: "keep their address"}} {
    It(tc.name, func() {})
  }
  When("old", func() { UpgradeSpec() })
})
var _ = Describe(SIG("Disks", Serial, func() { It("attach", func() {}) }))
const osName = "Windows"`,
  };

  it.each([
    ['[sig-node] Pods restart [Suite:openshift/conformance]', 'e2e/pods.go:3 "restart"'],
    ['[It] [sig-node] Pods restart twice [Slow] [a, b]', 'e2e/pods.go:4 "restart twice [Slow]"'],
    ['Pods on Windows [Feature:Windows] mount a volume', 'e2e/pods.go:6 "mount a volume"'],
    ['Pods drains a node', 'e2e/pods.go:8 drainTitle'],
    ['Pods survive 3 evictions', 'e2e/pods.go:9 fmt.Sprintf("survive %d evictions", count)'],
    ['Pods resize down', 'e2e/pods.go:12 "down"'],
    ['Pods keep their address', 'e2e/pods.go:13 "keep their address"'],
    ['Pods old upgrades', 'e2e/shared.go:2 "upgrades"'],
    ['Pods when old upgrades', 'e2e/shared.go:2 "upgrades"'],
    ['[sig-storage] Disks attach', 'e2e/pods.go:18 "attach"'],
    ['Pods restart thrice', null],
    ['Static Pods restart', null],
    ['[sig-apps] Pods restart', null],
    ['Databases when old upgrades', null],
    ['Pods on Linux mount a volume', null],
  ])('%s', async (name, place) => expect(await locate(files, name)).toBe(place));

  const twin = 'package a\nvar _ = Describe("Pods", func() { It("restart", func() {}) })';

  it('chooses between twins only by a cited file', async () => {
    const twins = { 'a/pods.go': twin, 'b/pods.go': twin };
    expect(await locate(twins, 'Pods restart')).toBeNull();
    const citedSources = [{ file: 'C:\\ci\\src\\b\\pods.go', line: 90 }];
    expect(await locate(twins, { name: 'Pods restart', citedSources })).toBe(
      'b/pods.go:2 "restart"',
    );
  });

  it('takes the first of two checkouts of one repository', async () => {
    const roots = [twin, `\n${twin}`].flatMap((text) => workspaceOf({ 'a.go': text }).roots);
    expect(await locateIn({ roots }, 'Pods restart')).toBe('a.go:2 "restart"');
  });

  it('looks in vendor last, and never in node_modules or through a link', async () => {
    expect(await locate({ 'vendor/a.go': twin, 'b.go': twin }, 'Pods restart')).toMatch(/^b.go/);
    expect(await locate({ 'vendor/a.go': twin }, 'Pods restart')).toMatch(/^vendor/);
    const workspace = workspaceOf({ 'node_modules/a.go': twin });
    symlinkSync(workspaceOf({ 'a.go': twin }).roots[0], path.join(workspace.roots[0], 'link'));
    expect(await locateIn(workspace, 'Pods restart')).toBeNull();
  });

  it('sees a change to a file, with a byte order mark, CRLF and wide characters', async () => {
    const workspace = workspaceOf({ 'a.go': twin });
    expect(await locateIn(workspace, 'Pods restart')).toBe('a.go:2 "restart"');
    const changed = `\uFEFF${twin.replace('\n', '\r\n\r\n/* 🔴é */ ')}`;
    writeFileSync(path.join(workspace.roots[0], 'a.go'), changed);
    expect(await locateIn(workspace, 'Pods restart')).toBe('a.go:3 "restart"');
  });
});

describe('scenarios', () => {
  const files = {
    'e2e/scenarios.go': `package e2e
var _ = Register(&Scenario{Name: "CustomCA"})
func init() {
  for _, lane := range []lane{{name: "Ubuntu2404"}, {name: "ACL"}} {
    Register(&Scenario{Name: "HostsPlugin/" + lane.name})
  }
}`,
  };
  it.each([
    ['CustomCA', 'e2e/scenarios.go:2 "CustomCA"'],
    ['HostsPlugin/Ubuntu2404', 'e2e/scenarios.go:4 "Ubuntu2404"'],
    ['HostsPlugin/ACL', 'e2e/scenarios.go:4 "ACL"'],
    ['HostsPlugin_Scriptless/ACL', null],
    ['CustomCA2', null],
  ])('%s', async (name, place) => expect(await locate(files, name)).toBe(place));
});

describe('go test', () => {
  const files = {
    'go.mod': 'module example.test/repo\n',
    'other/a_test.go': 'package other\nfunc TestSync(t *testing.T) {}',
    'pkg/a_test.go': `package pkg
func TestSync(t *testing.T) {
  t.Run("cold start", func(t *testing.T) {
    t.Run("a/b", func(t *testing.T) {})
  })
  for _, tc := range []row{{name: "no peers", want: "lost"}, {name: "lost"}} {
    t.Run(tc.name, func(t *testing.T) {})
  }
  t.Run(fmt.Sprintf("size=%d", n), run)
}
func TestSyncAll(t *testing.T) { for name := range cases { t.Run(name, run) } }
var cases = map[string]int{"one peer": 1}
func (s *Suite) TestJoin() {}`,
  };
  it.each([
    ['TestSync', 'pkg/a_test.go:2 TestSync'],
    ['TestSync/cold_start/a/b', 'pkg/a_test.go:4 "a/b"'],
    ['TestSync/no_peers#01', 'pkg/a_test.go:6 "no peers"'],
    ['TestSync/size=3', 'pkg/a_test.go:9 fmt.Sprintf("size=%d", n)'],
    ['TestSync/cold', 'pkg/a_test.go:2 TestSync'],
    ['TestSyncAll/one_peer', 'pkg/a_test.go:12 "one peer"'],
    ['TestSync/TestJoin', 'pkg/a_test.go:13 TestJoin'],
    ['TestSyn', null],
  ])('%s', async (name, place) => {
    expect(await locate(files, { name, classname: 'example.test/repo/pkg' })).toBe(place);
  });

  it('does not guess the package', async () => {
    expect(await locate(files, 'TestSync')).toBeNull();
    expect(await locate(files, { name: 'TestSyncAll', classname: 'example.test/x/y' })).toBeNull();
  });
});

describe('pytest', () => {
  const files = {
    'jobs/it/checks.py': `def test_dns(): pass
class TestNode:
    @pytest.mark.slow
    async def test_dns(self): pass
def test_dns_cache(): pass`,
  };
  it.each([
    [{ name: 'it/checks.py::test_dns[a.b::c]' }, 'jobs/it/checks.py:1 test_dns'],
    [{ name: 'checks.py::TestNode::test_dns' }, 'jobs/it/checks.py:4 test_dns'],
    [{ name: 'test_dns[v6]', classname: 'it.checks.TestNode' }, 'jobs/it/checks.py:4 test_dns'],
    [{ name: 'test_dns_cache' }, 'jobs/it/checks.py:5 test_dns_cache'],
    [{ name: 'test_dns', classname: 'it.others' }, null],
  ])('%j', async (test, place) => expect(await locate(files, test)).toBe(place));
});

describe('CI steps', () => {
  const files = {
    'hack/up.sh': '#!/bin/sh\nkind create cluster',
    'hack/smoke.sh': '#!/bin/bash\n  frobnicate',
    'registry/ipi/ipi-install-commands.sh': '#!/bin/dash',
  };
  const both = '$ hack/up.sh\n$ hack/smoke.sh';
  it.each([
    [{ name: 'Smoke', failure: '$ bash ./hack/smoke.sh --fast' }, 'hack/smoke.sh:1 #!/bin/bash'],
    [{ name: 'Smoke', failure: both }, null],
    [
      { name: 'Smoke', failure: both, citedSources: [{ file: '/ci/r/hack/smoke.sh', line: 2 }] },
      'hack/smoke.sh:2 frobnicate',
    ],
    [{ name: 'Smoke', failure: '$ /opt/tools/smoke.sh' }, null],
    [{ name: 'e2e-aws-ipi-install' }, 'registry/ipi/ipi-install-commands.sh:1 #!/bin/dash'],
  ])('%j', async (step, place) => {
    expect(await locate(files, { kind: 'step', ...step })).toBe(place);
  });
});

it('finds a spec below one whose body holds stray braces', async () => {
  const source = `package a
var _ = Describe("shelf", func() {
	It("first", func() { use("}", '{', \`)\`) // }
	/* { */ }); It("second", func() {})
})`;
  expect(await locate({ 'a_test.go': source }, 'shelf second')).toBe('a_test.go:4 "second"');
});
