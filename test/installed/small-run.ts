import { gzipSync } from 'node:zlib';

const request = (id: number) => ({
  kind: 'Event',
  apiVersion: 'audit.k8s.io/v1',
  level: 'Metadata',
  auditID: `request-${id}`,
  stage: 'ResponseComplete',
  requestURI: '/api/v1/pods',
  verb: 'list',
  user: { username: 'tester' },
  responseStatus: { code: 200 },
  requestReceivedTimestamp: `2026-03-10T09:00:0${id}.000000Z`,
  stageTimestamp: `2026-03-10T09:00:0${id}.100000Z`,
});

/** A made-up run that needs the parts a package could lose: the scanner and a grammar. */
export const smallRun = {
  'audit.log.gz': gzipSync([1, 2, 3].map((id) => `${JSON.stringify(request(id))}\n`).join('')),
  'junit.xml':
    '<testsuite><testcase name="TestCheckout"><failure>no cart</failure></testcase></testsuite>',
};

export const smallWorkspace = {
  'cart_test.go': 'package cart\n\nimport "testing"\n\nfunc TestCheckout(t *testing.T) {}\n',
};
