// Every log here is made up, in the formats of the programs named.
import { describe, expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const at = (clock) => Date.parse(`2026-03-10T${clock}Z`);
const stamped = (text) => text.replace(/^(\d\d:\d\d:\d\d) /gm, '2026-03-10T$1.0000000Z ');
const triageOf = async (files) => (await openFiles(files)).triage;
const testsOf = async (files) => (await triageOf(files)).tests;
const testsIn = (text) => testsOf({ 'build-log.txt': stamped(text) });
const finished = (result) => JSON.stringify({ timestamp: at('10:00:00') / 1000, result });
const junit = (cases, name = 'shop') => `<testsuite name="${name}">${cases}</testsuite>`;
const failing = (name, text) => `<testcase name="${name}"><failure>${text}</failure></testcase>`;
const ENTRYPOINT =
  '{"component":"entrypoint","error":"wrapped process failed: exit status 1","level":"error","msg":"Error executing test process","time":"2026-03-10T09:59:00Z"}';

const githubStep = `09:20:00 ##[group]Run hack/smoke.sh
09:20:00 \x1b[36;1mhack/smoke.sh\x1b[0m
09:20:00 shell: /usr/bin/bash -e {0}
09:20:00 env:
09:20:00   TOKEN: hunter2
09:20:00 ##[endgroup]
09:24:00 error: timed out waiting for the condition
09:24:00 ##[error]Process completed with exit code 1.
`;

describe('GitHub Actions and Azure Pipelines', () => {
  test("a step is named by its file, and the whole job's log does not repeat it", async () => {
    const tests = await testsOf({
      '0_smoke.txt': stamped(`09:19:00 ##[group]Run make\n09:19:00 ##[endgroup]\n${githubStep}`),
      'smoke/5_Smoke test.txt': stamped(githubStep),
    });
    expect(tests).toMatchObject([
      {
        name: 'Smoke test',
        kind: 'step',
        suite: 'smoke',
        start: at('09:20:00'),
        end: at('09:24:00'),
      },
    ]);
    expect(tests[0].reason).toEqual({
      text: 'error: timed out waiting for the condition',
      file: 'smoke/5_Smoke test.txt',
      line: 7,
    });
    expect(tests[0].failure).not.toContain('TOKEN');
  });

  test('a step that ran a failed test follows from it', async () => {
    const tests = await testsIn(githubStep.replace(/error: timed.*/, '--- FAIL: TestA (1.00s)'));
    expect(tests).toMatchObject([{ name: 'TestA' }, { kind: 'step', followsFrom: tests[0].id }]);
  });

  test('an action fails by its error, and a script that prints one does not', async () => {
    const step = (title) =>
      `09:00:00 ##[group]Run ${title}\n09:00:00 ##[endgroup]\n09:00:01 ##[error]No such chart\n`;
    expect(await testsIn(step('make lint') + step('acme/deploy@v2'))).toMatchObject([
      { name: 'Run acme/deploy@v2', reason: { text: 'No such chart', line: 6 } },
    ]);
  });

  test('a job that never began fails in its set-up', async () => {
    const log =
      '09:00:00 Prepare all required actions\n09:00:01 ##[error]Unable to resolve action a/b\n';
    expect(await testsIn(log)).toMatchObject([{ name: 'Set up job', reason: { line: 2 } }]);
  });

  test('a job that its matrix cancelled follows from the one that failed', async () => {
    const cancelled = githubStep.replace(
      /error: timed[^]*/,
      '##[error]The operation was canceled.\n',
    );
    const tests = await testsOf({
      '0_arm.txt': stamped(cancelled),
      '1_amd.txt': stamped(githubStep),
    });
    expect(tests).toMatchObject([{ suite: 'amd' }, { suite: 'arm', followsFrom: tests[0].id }]);
  });

  test('an Azure step gives its own last words, not the task’s', async () => {
    const tests = await testsIn(`09:00:00 ##[section]Starting: Build
09:01:00 ##[section]Finishing: Build
09:01:00 ##[section]Starting: Run e2e
09:01:00 Script contents:
09:01:00 bash e2e.sh
09:09:00 e2e.sh: line 14: kubectl: command not found
09:09:00 ##[error]Bash exited with code '127'.
09:09:01 ##[section]Finishing: Run e2e
`);
    expect(tests).toMatchObject([
      { name: 'Run e2e', start: at('09:01:00'), citedSources: [{ file: 'e2e.sh', line: 14 }] },
    ]);
    expect(tests[0].reason.text).toContain('kubectl: command not found');
  });
});

describe('Prow', () => {
  const name = 'Run multi-stage test e2e - e2e-ipi-install container test';
  const operatorLog = `\x1b[36mINFO\x1b[0m[2026-03-10T09:00:00Z] Running step e2e-ipi-install.
\x1b[36mINFO\x1b[0m[2026-03-10T09:40:00Z] Step e2e-ipi-install failed after 40m0s.
\x1b[36mINFO\x1b[0m[2026-03-10T09:40:00Z] Step phase pre failed after 41m0s.
`;

  test('a step takes its times from the console and its name from JUnit', async () => {
    const tests = await testsOf({
      'build-log.txt': operatorLog,
      'artifacts/junit_operator.xml': junit(failing(name, 'no quota'), 'step graph'),
    });
    expect(tests).toMatchObject([
      { name, kind: 'step', start: at('09:00:00'), failure: 'no quota' },
    ]);
  });

  test('its reason comes from its own log, and its phase and the gathering follow from it', async () => {
    const own = 'artifacts/e2e/ipi-install/build-log.txt';
    const { tests, verdict } = await triageOf({
      'build-log.txt': operatorLog,
      'finished.json': finished('FAILURE'),
      [own]: `level=error msg=Cluster operator console Available is False with RouteHealth_FailedGet: no route
level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: no router pod is scheduled
level=info msg=Cluster operator insights Disabled is False with AsExpected:
level=error msg=failed to initialize the cluster: Cluster operators console, ingress are not available
${ENTRYPOINT}\n`,
      'artifacts/e2e/gather-extra/build-log.txt': 'error: no kubeconfig\n',
      'artifacts/e2e/gather-extra/finished.json': finished('FAILURE'),
      'artifacts/junit_operator.xml': junit(
        failing(name, 'exit status 6') + failing('Run multi-stage test pre phase', 'steps failed'),
        'step graph',
      ),
    });
    const [install, ...rest] = tests;
    expect(install).toMatchObject({
      name,
      reason: { file: own, line: 2 },
      classification: { class: 'cluster-setup' },
    });
    expect(install.reason.text).toMatch(
      /initialize the cluster.*ingress.*no router pod.*also console/,
    );
    expect(rest.map(({ followsFrom }) => followsFrom)).toEqual([install.id, install.id]);
    expect(verdict.grounds).toBe('1 step failed.');
  });

  const summary = (text) => `ERRO[2026-03-10T09:41:00Z] Some steps failed:
ERRO[2026-03-10T09:41:00Z]
  * could not run steps: ${text}
INFO[2026-03-10T09:41:00Z] Reporting job state 'failed' with reason 'executing_graph:step_failed'
`;

  test.each([
    [
      'a lease',
      summary(
        'step e2e failed: failed to acquire lease for "aws-quota-slice": resources not found',
      ),
      /failed to acquire lease/,
      'infrastructure',
    ],
    [
      'a container’s own log',
      `INFO[2026-03-10T09:40:00Z] Logs for container test in pod lint:
INFO[2026-03-10T09:40:00Z] checking
hack/lint.sh: line 4: golint: command not found
${ENTRYPOINT}
${summary('step lint failed: test "lint" failed: could not watch pod: the pod ci-op-1/lint failed after 1m (failed containers: test): ContainerFailed one or more containers exited')}`,
      /golint: command not found/,
      'product',
    ],
    [
      'a refusal among the errors that it brought on',
      `error: cannot delete the machine: not found\n - Quota 'CPUS' exceeded. Limit: 8.0\nFailure: 1 errors encountered.\n${ENTRYPOINT}\n`,
      /Quota 'CPUS' exceeded/,
      'infrastructure',
    ],
  ])('a job with nothing but a build log fails for %s', async (_, log, reason, kind) => {
    expect(await testsIn(log)).toMatchObject([
      {
        kind: 'step',
        reason: { text: expect.stringMatching(reason) },
        classification: { class: kind },
      },
    ]);
  });

  test('a step of kubetest takes its reason from its stretch of the log', async () => {
    const tests = await testsOf({
      'build-log.txt': `error: no cluster to tear down
2026/03/10 09:00:01 process.go:155: Step './down.sh' finished in 1s
ERROR: the network default does not exist
2026/03/10 09:05:00 process.go:155: Step './up.sh' finished in 5m
`,
      'junit_runner.xml': junit(failing('Up', 'error during ./up.sh: exit status 1'), 'kubetest'),
    });
    expect(tests).toMatchObject([
      { name: 'Up', kind: 'step', reason: { line: 3 }, classification: { class: 'cluster-setup' } },
    ]);
  });

  test('a job whose pod was lost says so, and advises a retry', async () => {
    const status = { state: 'error', description: 'Job pod was evicted by the cluster.' };
    const tests = await testsOf({
      'prowjob.json': JSON.stringify({ kind: 'ProwJob', spec: { job: 'pull-shop' }, status }),
      'build-log.txt': 'error: cache miss, building\ncompiling\n',
    });
    expect(tests).toMatchObject([
      {
        name: 'pull-shop',
        reason: { text: status.description, file: 'prowjob.json' },
        classification: { class: 'infrastructure', retry: true },
      },
    ]);
  });

  test('a job that ran out of time is a failure beside its failed test', async () => {
    const tests = await testsOf({
      'build-log.txt': `running\n${ENTRYPOINT.replace('Error executing test process', 'Process did not finish before 2h0m0s timeout')}\n`,
      'junit.xml': junit(failing('pays', 'expected 2, got 3')),
    });
    expect(tests).toMatchObject([
      { name: 'pays', classification: { class: 'product' } },
      { kind: 'step', reason: { line: 2 }, classification: { class: 'infrastructure' } },
    ]);
  });
});

describe('installers', () => {
  const logged = (level, text) =>
    `time="2026-03-10T09:00:00Z" level=${level} msg=${JSON.stringify(text)}\n`;
  const fatal = logged(
    'fatal',
    'failed to fetch Master Machines: failed to load asset "Install Config": pullSecret: Required value',
  );

  test('openshift-install is read down to the asset’s own error', async () => {
    expect(await testsOf({ '.openshift_install.log': fatal })).toMatchObject([
      { name: 'openshift-install', reason: { text: 'pullSecret: Required value' } },
    ]);
  });

  test('an install that worked on a later try passed', async () => {
    const triage = await triageOf({
      '.openshift_install.log': fatal + logged('info', 'Install complete!'),
    });
    expect(triage).toMatchObject({ tests: [], verdict: { outcome: 'passed' } });
  });

  test('an error that a later try got past is no failure', async () => {
    const again =
      logged('debug', 'OpenShift Installer 4.17.0') + logged('debug', 'Fetching Metadata...');
    expect(await testsOf({ '.openshift_install.log': fatal + again })).toEqual([]);
  });

  test('kubeadm is read down to the phase and its check', async () => {
    const [job] = await testsIn(`[preflight] Running pre-flight checks
\t[WARNING Swap]: swap is enabled
error execution phase preflight: [preflight] Some fatal errors occurred:
\t[ERROR Port-6443]: Port 6443 is in use
To see the stack trace of this error execute with --v=5 or higher
`);
    expect(job.reason).toMatchObject({
      text: 'error execution phase preflight: [ERROR Port-6443]: Port 6443 is in use',
      line: 4,
    });
  });
});

describe('the outcome', () => {
  const passing = junit('<testcase name="pays"/>');
  const started = JSON.stringify({ timestamp: at('09:00:00') / 1000 });

  test.each([
    ['failed', 'a result and nothing else', { 'finished.json': finished('FAILURE') }],
    [
      'failed',
      'passed tests in a failed job',
      { 'finished.json': finished('FAILURE'), 'junit.xml': passing },
    ],
    [
      'failed',
      'a log that ends in make’s error',
      { 'out.txt': 'ok  \tshop\t0.1s\nmake: *** [lint] Error 1\n' },
    ],
    ['passed', 'a report', { 'junit.xml': passing }],
    [
      'passed',
      'an error that make ignored',
      { 'out.txt': 'ok  \tshop\t0.1s\nmake: *** [x] Error 1 (ignored)\n' },
    ],
    ['unknown', 'a job that never finished', { 'started.json': started, 'junit.xml': passing }],
    [
      'unknown',
      'a console that stops midway',
      { 'out.txt': '=== RUN   TestA\n--- PASS: TestA (0.00s)\nconnecting\n' },
    ],
    [
      'unknown',
      'a report that is cut',
      { 'junit.xml': '<testsuite name="a"><testcase name="pays"/><testca' },
    ],
    [
      'passed',
      'a machine’s console',
      { 'junit.xml': passing, 'vms/a/console.log': 'error: no disk\n' },
    ],
    ['unknown', 'a pod’s fatal line', { 'web-68d4c7f5b9-h8xkd.log': 'panic: no config\n' }],
  ])('is %s for %s', async (outcome, _, files) => {
    const { verdict, findings } = await triageOf(files);
    expect(verdict.outcome).toBe(outcome);
    expect(findings.some(({ severity }) => severity === 'error')).toBe(outcome === 'failed');
  });

  test('a failure that the job put up with does not fail the run', async () => {
    const triage = await triageOf({
      'finished.json': finished('SUCCESS'),
      'junit.xml': junit(failing('pays', 'no')),
    });
    expect(triage).toMatchObject({ verdict: { outcome: 'passed' }, tests: [{ informing: true }] });
    expect(triage.verdict.grounds).toBe('The job reported success, although 1 test failed.');
  });
});

describe('whose problem', () => {
  test.each([
    ['infrastructure', true, "error: Quota 'CPUS' exceeded. Limit: 72.0 in region north"],
    ['infrastructure', true, 'error: dial tcp: lookup proxy.golang.org: no such host'],
    ['infrastructure', false, 'error: AuthorizationFailed: the client may not write images'],
    ['product', false, 'error: pods "a" is forbidden: exceeded quota: small, requested: cpu=2'],
    ['product', false, 'error: dial tcp: lookup web.shop.svc.cluster.local: no such host'],
    ['product', false, 'error: write /data/a: no space left on device'],
  ])('%s, retry %s: %s', async (kind, retry, text) => {
    const [failure] = await testsOf({ 'junit.xml': junit(failing('pays', text)) });
    expect(failure.classification).toMatchObject({ class: kind, retry });
  });

  test('skips follow from a failed set-up of their own suite', async () => {
    const skipped = (name) => `<testcase name="${name}"><skipped/></testcase>`;
    const tests = await testsOf({
      'a.xml': junit(failing('[BeforeSuite]', 'no cluster') + skipped('pays')),
      'b.xml': junit(skipped('ships'), 'post'),
    });
    expect(tests.map(({ name, followsFrom }) => [name, followsFrom])).toEqual([
      ['[BeforeSuite]', undefined],
      ['pays', tests[0].id],
      ['ships', undefined],
    ]);
  });
});
