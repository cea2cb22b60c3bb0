import type { FailureKind } from '../../model/tests';
import { parseGoDuration } from '../../model/time';

const DURATION = String.raw`((?:\d{1,9}(?:\.\d+)?(?:ms|s|m|h))+\b|\d{1,9}(?:\.\d+)? ?(?:milliseconds?|seconds?|secs?|minutes?|mins?|hours?)\b)`;
const WAIT = new RegExp(
  String.raw`\b(?:after|within|waited(?: for)?|timeout(?: of)?|ready in)[ :(]{1,2}${DURATION}`,
  'i',
);
const AWAITED =
  /\b(?:wait(?:ing|ed)?(?: up to \S+| \d\S*)? (?:for|until)|waiting on) ([^\n:;]{1,200})/gi;

const KINDS: [FailureKind, RegExp][] = [
  ['race', /DATA RACE|race detected during/],
  ['panic', /^(?:panic: (?!test timed out)|Test Panicked)|\bruntime error: /],
  [
    'build',
    /\[(?:build|setup) failed\]|^\S+\.\w+:\d+:\d+: |COMPILATION ERROR|^(?:ModuleNotFound|Import|Syntax)Error: /,
  ],
  [
    'infrastructure',
    /\bQuotaExceeded|QUOTA_EXCEEDED|\btoomanyrequests\b|no space left on device|failed to acquire lease|Could not resolve host(?!: \S*\.(?:svc|cluster\.local)\b)|Temporary failure in name resolution/i,
  ],
  [
    'api-error',
    /Error from server|admission webhook|failed calling webhook|\bis forbidden\b|" (?:not found|already exists|is invalid)|the server (?:is|was|has|could|does|rejected)|Operation cannot be fulfilled|etcdserver: |ApiException|KubernetesClientException|Unable to connect to the server|The connection to the server|\b(?:Get|Post|Put|Patch|Delete) \\?"https:\/\/[^"\s]{1,200}?\/apis?\/|url: \/apis?\//,
  ],
  [
    'timeout',
    /\btimed? ?out\b|Timeout|deadline exceeded|would exceed context deadline|Condition never satisfied|\bgave up\b/i,
  ],
  [
    'assertion',
    /\b(?:expected|assert\w*|want|should|mismatch|not equal)\b|Condition not satisfied/i,
  ],
];

export function classifyFailure(statement: string): FailureKind {
  // A poll that ran out is a timeout, whatever its last try said.
  if (/^Timed out\b/.test(statement)) return 'timeout';
  const kind = KINDS.find(([, pattern]) => pattern.test(statement))?.[0];
  return (kind === undefined || kind === 'assertion') && WAIT.test(statement)
    ? 'timeout'
    : (kind ?? 'other');
}

export function readWait(statement: string): { waitedFor: string | null; waitSec: number | null } {
  const awaited = Array.from(statement.matchAll(AWAITED), ([, what = '']) =>
    what.replace(/^the condition(?: on |$)/, '').trim(),
  );
  const duration = WAIT.exec(statement)?.[1]
    ?.toLowerCase()
    .replace(/ ?milli\w+/, 'ms')
    .replace(/ ?([smh])(?:ec|in|our)\w*/, '$1');
  return {
    waitedFor: awaited.find(Boolean) ?? null,
    waitSec: duration ? parseGoDuration(duration) : null,
  };
}
