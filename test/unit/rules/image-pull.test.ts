import { expect, test } from 'vitest';
import {
  EARLIER,
  event,
  explain,
  inState,
  normal,
  object,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const IMAGE = 'registry.example.test/shop/web:429';
const stuck = (path = 'shop/web') =>
  pod(path, { status: inState({ waiting: { reason: 'ImagePullBackOff' } }) });
const failed = (about, answer) =>
  event(about, 'Failed', `Failed to pull image "${IMAGE}": ${answer}`);

test.each([
  ['not-found', `failed to resolve reference "${IMAGE}": ${IMAGE}: not found`],
  ['not-found', 'reading manifest: manifest unknown'],
  ['unauthorized', 'pull access denied, repository does not exist or may require authorization'],
  ['rate-limit', 'unexpected status code 429 Too Many Requests'],
  ['unreachable', 'dial tcp: lookup registry.example.test: no such host'],
  ['wrong-architecture', 'no match for platform in manifest: not found'],
])('%s: %s', async (cause, answer) => {
  const { finding } = await explain([stuck(), failed(stuck(), answer)], TIMEOUT);
  expect(finding).toMatchObject({
    rule: 'image-pull',
    severity: 'error',
    facts: { cause, image: IMAGE },
  });
  expect(finding.hints).toContainEqual(expect.objectContaining({ kind: 'literal', text: IMAGE }));
});

test('a state with no message claims no reason', async () => {
  const { finding } = await explain([stuck()], TIMEOUT);
  expect(finding.facts).toMatchObject({ cause: 'unknown', image: 'registry.example.test/app:1' });
});

test('a pull that succeeded on the next try is no fault', async () => {
  const web = pod('shop/web', { status: running(30) });
  const { findings } = await explain(
    [web, failed(web, 'EOF'), normal(web, 'Pulled', 'Successfully pulled', 29)],
    TIMEOUT,
  );
  expect(findings.map(({ rule }) => rule)).toEqual(['unexplained-failure']);
});

test('one rate limit that fails many tests is one finding', async () => {
  const names = ['cart', 'mail', 'stock'];
  const pods = names.map((name) => stuck(`${name}-ns/${name}`));
  const { findings } = await explain(
    [...pods, ...pods.map((each) => failed(each, 'toomanyrequests'))],
    names.map((name) => ({
      name: `Test_${name}`,
      failure: `timed out waiting for deployment ${name}-ns/${name}`,
    })),
  );
  expect(findings.map(({ rule, explains }) => [rule, explains.length])).toEqual([
    ['image-pull', 3],
  ]);
});

test.each([
  ['kubectl-set', 'TestEarlier'],
  ['kubectl-rollout', null],
])('an edit by %s just before the pod was made', async (manager, culprit) => {
  const edit = request(-10, 'patch', object('Deployment', 'shop/web'), {
    query: `?fieldManager=${manager}`,
  });
  const stuck = pod('shop/web', {
    created: -9,
    status: inState({ waiting: { reason: 'ErrImagePull' } }),
  });
  const { cause } = await explain([edit, stuck], [EARLIER, { failure: TIMEOUT }]);
  expect(cause.culpritTest).toBe(culprit);
});
