import { describe, expect, it } from 'vitest';
import { marksOf } from './support';

const wait = (waitSec = 240, suggestedSec = 600) => ({ kind: 'wait', waitSec, suggestedSec });
const citing = (name, file, line) => ({ name, citedSources: [{ file: `/ci/src/${file}`, line }] });

describe('in Go', () => {
  const others = {
    'e2e/limits.go': `package e2e
const settle = 4 * time.Minute
func awaitPods() { wait.Poll(time.Second, 240*time.Second, ready) }`,
    'lib/kit/kit.go': 'package kit\nvar (\n  Slow = time.Minute * 4\n)',
    'e2e/config/docker.yaml': `intervals:
  default/wait-machines: ["4m", "10s"]
  default/wait-nodes: ["4m", "10s"]
  scale/wait-nodes: ["240s", "10s"]`,
  };
  const inTest = (code, hint = wait(), test = 'TestA') => {
    const text = `package e2e; import "example.test/r/lib/kit"\nfunc TestA(t *testing.T) { ${code}\n}`;
    return marksOf({ ...others, 'e2e/a_test.go': text }, hint, test);
  };

  it.each([
    [
      'Eventually(func() {}, 4*time.Minute, time.Second).Should(Succeed())',
      '4*time.Minute -> 10*time.Minute',
    ],
    ['Eventually(f, "4m", "100ms").Should(Succeed())', '4m -> 10m'],
    ['Eventually(f, 240, 1).Should(Succeed())', '240 -> 600'],
    [
      'Eventually(f).WithTimeout(240 * time.Second).Should(Succeed())',
      '240 * time.Second -> 600 * time.Second',
    ],
    [
      'wait.PollUntilContextTimeout(ctx, time.Second, 4*time.Minute, true, f)',
      '4*time.Minute -> 10*time.Minute',
    ],
    [
      'context.WithTimeout(ctx, 3*time.Minute+time.Minute)',
      '3*time.Minute+time.Minute -> 10*time.Minute',
    ],
    [
      'run(Options{Timeout: time.Duration(4) * time.Minute})',
      'time.Duration(4) * time.Minute -> time.Duration(10) * time.Minute',
    ],
    ['for i := 0; i < 48; i++ { time.Sleep(5 * time.Second) }', '48 -> 120'],
    ['sh("kubectl wait pod/a --timeout=4m")', '4m -> 10m'],
  ])('%s', async (code, mark) => expect(await inTest(code)).toEqual([`e2e/a_test.go:2 ${mark}`]));

  it.each([
    [
      'framework.WaitUntil(time.Second, settle, f)',
      'settle',
      'e2e/limits.go:2 4 * time.Minute -> 10 * time.Minute',
    ],
    ['Eventually(f, kit.Slow)', 'kit.Slow', 'lib/kit/kit.go:3 time.Minute * 4 -> time.Minute * 10'],
    [
      'Eventually(f, c.GetIntervals("scale", "wait-machines")...)',
      '"wait-machines"',
      'e2e/config/docker.yaml:2 4m -> 10m',
    ],
    [
      'Eventually(f, c.GetIntervals("scale", "wait-nodes")...)',
      '"wait-nodes"',
      'e2e/config/docker.yaml:4 240s -> 600s',
    ],
  ])('follows %s', async (code, use, setting) => {
    expect(await inTest(code)).toEqual([`e2e/a_test.go:2 ${use}`, setting]);
  });

  it('looks in a helper', async () => {
    expect(await inTest('awaitPods()')).toEqual([
      'e2e/limits.go:3 240*time.Second -> 600*time.Second',
    ]);
  });

  it.each([
    'time.Sleep(4 * time.Minute)',
    'Eventually(f, 10*time.Minute, 4*time.Minute)',
    'Consistently(f, 4*time.Minute)',
    'settle := time.Minute; Eventually(f, settle)',
    'a := b; b := a; Eventually(f, a)',
  ])('leaves %s', async (code) => expect(await inTest(code)).toEqual([]));

  it('goes by the cited line when the failure gives no length', async () => {
    const code =
      'Eventually(f, time.Hour)\nEventually(g).\nWithTimeout(time.Minute).\nShould(Succeed())';
    expect(await inTest(code, wait(null), citing('TestA', 'e2e/a_test.go', 5))).toEqual([
      'e2e/a_test.go:4 time.Minute -> 10*time.Minute',
    ]);
    expect(await inTest(code, wait(null))).toEqual([]);
  });

  it('leaves another setting of the same length alone', async () => {
    const code = 'Eventually(f, settle)\nEventually(g, kit.Slow)';
    expect(await inTest(code, wait(240, null), citing('TestA', 'e2e/a_test.go', 2))).toEqual([
      'e2e/a_test.go:2 settle',
      'e2e/limits.go:2 4 * time.Minute',
    ]);
  });

  it('offers no fix where waiting would not have helped', async () => {
    expect(await inTest('Eventually(f, "4m")', wait(240.002, null))).toEqual([
      'e2e/a_test.go:2 4m',
    ]);
  });
});

describe('in Python', () => {
  const helpers = `SETTLE = 4 * 60
def settle(model, max_wait=240): pass
def poll():
    for _ in range(48):
        time.sleep(5)`;
  const inTest = (code, test = 'test_a') => {
    const text = `from .helpers import *\nasync def test_a():\n    ${code}\ndef test_b(): go(timeout=240)`;
    return marksOf({ 'it/helpers.py': helpers, 'it/checks.py': text }, wait(), test);
  };

  it.each([
    ['go(timeout_msg="240", timeout_insec=60 * 4)', ['it/checks.py:3 60 * 4 -> 60 * 10']],
    ['await asyncio.wait_for(go(), 240)', ['it/checks.py:3 240 -> 600']],
    [
      'go(timeout=timedelta(minutes=4))',
      ['it/checks.py:3 timedelta(minutes=4) -> timedelta(minutes=10)'],
    ],
    ['go(timeout=int(os.getenv("WAIT", "240")))', ['it/checks.py:3 240 -> 600']],
    ['deadline = time.monotonic() + 240', ['it/checks.py:3 240 -> 600']],
    ['go(timeout=SETTLE)', ['it/checks.py:3 SETTLE', 'it/helpers.py:1 4 * 60 -> 10 * 60']],
    ['settle(model)', ['it/checks.py:3 settle', 'it/helpers.py:2 240 -> 600']],
    ['settle(model, 240)', ['it/checks.py:3 240 -> 600']],
    ['settle(model); go(timeout=240)', ['it/checks.py:3 240 -> 600']],
    ['poll()', ['it/helpers.py:4 48 -> 120']],
    ['settle(model, max_wait=600)', []],
    ['go(port=240)', []],
  ])('%s', async (code, marks) => expect(await inTest(code)).toEqual(marks));

  it.each([3, 80])('marks both of two equal timeouts when line %i is cited', async (line) => {
    const code = 'go(\n      timeout_secs=240)\n    go(timeout_secs=240)';
    expect(await inTest(code, citing('test_a', 'it/checks.py', line))).toEqual([
      'it/checks.py:4 240 -> 600',
      'it/checks.py:5 240 -> 600',
    ]);
  });
});

describe('in a script', () => {
  const step = { kind: 'step', name: 'Run ./smoke.sh' };
  const inScript = (code, hint = wait()) =>
    marksOf({ 'smoke.sh': code, 'lib.sh': ': "${MINUTES:=4}"' }, hint, step);

  it.each([
    ['kubectl rollout status deploy/a \\\n  --timeout=4m', ['smoke.sh:2 4m -> 10m']],
    ['helm install a --wait --timeout 240s', ['smoke.sh:1 240s -> 600s']],
    ['timeout -s INT -k 5 240 make e2e', ['smoke.sh:1 240 -> 600']],
    ['for i in $(seq 1 48); do sleep 5; done', ['smoke.sh:1 48 -> 120']],
    [
      'T="${T:-4m}"\nkubectl wait a --timeout="${T}"',
      ['smoke.sh:2 "${T}"', 'smoke.sh:1 4m -> 10m'],
    ],
    [
      '. "$HERE/lib.sh"\noc wait a --timeout=${MINUTES}m',
      ['smoke.sh:2 ${MINUTES}m', 'lib.sh:1 4 -> 10'],
    ],
    ['# --timeout=4m\nsleep 240', []],
  ])('%s', async (code, marks) => expect(await inScript(code)).toEqual(marks));

  it("knows kubectl wait's default", async () => {
    expect(await inScript('kubectl -n a wait pod/b', wait(30))).toEqual([
      'smoke.sh:1 wait -> wait --timeout=600s',
    ]);
  });
});
