// Audit lines as text, because objects cannot hold odd spacing, escapes or a key twice.
import fc from 'fast-check';

// One oddity sends a line to JSON.parse, so they have to be rare for the scanner to be tested.
const mostly = (usual, odd, weight = 60) =>
  fc.noBias(fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 }));
const space = mostly(fc.constant(''), fc.constantFrom(' ', '\t', '\r', '  '), 10);
const oddText = fc.string({
  unit: fc.constantFrom(...'ab?"\\/{}[]:,é€😀\n\u0000\u007f\u2028', '\ud800'),
  maxLength: 40,
});

const escapeFirst = (text) =>
  JSON.stringify(text).replace(/[a-zA-Z]/, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);
const quoted = (texts, weight) =>
  mostly(
    texts.map((t) => JSON.stringify(t)),
    texts.map(escapeFirst),
    weight,
  );
const shallowValue = fc.oneof(
  fc.json({ maxDepth: 3, stringUnit: 'binary' }),
  fc.constantFrom('null', '""', '{}', '[ ]', '-0', '2e2', '200.0', '1000', '0', '1E+2', '"\\/\\b"'),
);
const deepValue = fc.integer({ min: 60, max: 70 }).map((n) => '['.repeat(n) + ']'.repeat(n));
const anyValue = mostly(shallowValue, deepValue, 15);
const text = (...usual) => quoted(mostly(fc.constantFrom(...usual), oddText), 150);
const name = quoted(fc.string({ unit: fc.constantFrom('a', 'b'), maxLength: 40, size: 'max' }));

const iso = fc
  .date({ min: new Date('1999-06-01'), max: new Date('2101-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 19));
const fraction = fc.constantFrom('.123456', '.000001', '', '.5', '.999999999');
const oddTime = fc.constantFrom(
  ...[
    '2026-02-29T00:00:00Z',
    '2028-02-29T23:59:59Z',
    '2026-04-31T00:00:00Z',
    '2026-13-01T00:00:00Z',
  ],
  ...['2026-03-10T24:00:00Z', '2026-03-10T09:00:60Z', '2026-03-10T09:00:00+02:00', '2026-03-10'],
);
const time = quoted(
  mostly(
    fc.tuple(iso, fraction).map((parts) => `${parts.join('')}Z`),
    oddTime,
  ),
  150,
);

/** Any of the members, in any order, now and then with one of them twice. */
function object(values) {
  const members = Object.entries(values).map(([key, value]) =>
    fc
      .tuple(
        space,
        quoted(fc.constant(key), 300),
        space,
        fc.constant(':'),
        space,
        mostly(value, anyValue, 150),
        space,
      )
      .map((parts) => parts.join('')),
  );
  const chosen = fc
    .tuple(...members)
    .chain((all) => fc.shuffledSubarray(all, { minLength: Math.floor(all.length * 0.6) }));
  const again = mostly(fc.constant([]), fc.tuple(fc.oneof(...members)), 40);
  return fc.tuple(chosen, again).map((lists) => `{${lists.flat().join(',')}}`);
}

const lookAlike = object({
  verb: text('decoy'),
  stage: text('Panic'),
  user: object({ username: text('decoy') }),
  responseStatus: object({ code: fc.constant('599') }),
  note: oddText.map((value) => JSON.stringify(`"verb":"decoy"}${value}`)),
  data: anyValue,
});

const wholeLine = object({
  kind: text('Event'),
  apiVersion: text('audit.k8s.io/v1'),
  level: text('Metadata', 'RequestResponse'),
  auditID: name,
  stage: text('ResponseComplete', 'ResponseStarted'),
  requestURI: text('/readyz', '/apis?timeout=32s', '?x', '/api/v1/pods?a="b"', ''),
  verb: text('get', 'list', 'deletecollection'),
  user: object({ username: name, groups: anyValue, verb: text('decoy') }),
  impersonatedUser: object({ username: text('decoy') }),
  userAgent: text('kubectl/v1.34.3 (linux/amd64) kubernetes/1234567', ''),
  objectRef: object({
    resource: text('pods', ''),
    namespace: name,
    name,
    subresource: text('log'),
  }),
  responseStatus: object({
    code: fc.integer({ min: 0, max: 599 }).map(String),
    reason: text('NotFound', ''),
    details: object({ code: fc.constant('599'), name: text('decoy') }),
  }),
  requestObject: lookAlike,
  requestReceivedTimestamp: time,
  timestamp: time,
  stageTimestamp: time,
  annotations: object({
    'authorization.k8s.io/decision': text('allow', 'forbid'),
    'apiserver.latency.k8s.io/total': text('1s'),
    'apiserver.latency.k8s.io': text('decoy'),
    'openshift.io/during-graceful': text('loopback=false'),
    'apiserver.k8s.io/startup': text(''),
  }),
}).map((line) => Buffer.from(line));

/** Some of a line's start, but never none or all of it. */
const cutLine = fc
  .tuple(wholeLine, fc.nat())
  .map(([bytes, at]) => bytes.subarray(0, 1 + (at % (bytes.length - 1))));

export const DAMAGE = ['', ...'"\\{}[]:, 0e.-u\u0000\u001f\u007f']
  .map((text) => Buffer.from(text))
  .concat(Buffer.of(0xff));

export function spliced(bytes, at, removed, inserted) {
  return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
}

const corruptedLine = fc
  .tuple(wholeLine, fc.nat(), fc.nat(1), fc.constantFrom(...DAMAGE))
  .map(([bytes, at, removed, damage]) =>
    spliced(bytes, 1 + (at % (bytes.length - 1)), removed, damage),
  );

const anyLine = fc.oneof(
  { arbitrary: wholeLine, weight: 5 },
  { arbitrary: corruptedLine, weight: 3 },
  cutLine,
  fc.tuple(cutLine, wholeLine).map((parts) => Buffer.concat(parts)),
  fc.constantFrom('', ' ', '\0\0', 'null', '{}', 'some text').map((line) => Buffer.from(line)),
);

export const anyLog = fc
  .tuple(
    fc.array(fc.tuple(anyLine, fc.constantFrom('\n', '\r\n')), { maxLength: 40, size: 'max' }),
    anyLine,
  )
  .map(([lines, last]) => Buffer.concat([...lines.flat(), last].map((part) => Buffer.from(part))));
