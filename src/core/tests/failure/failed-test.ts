import { once } from '../../model/collections';
import { parseGoDuration } from '../../model/time';
import type { NamedObject, RunTest } from '../run-test';
import { isDistinctive, ownLines, wordsIn } from '../words';
import { namedObjects } from './objects';

interface Awaits {
  objects: NamedObject[];
  holds(name: string): boolean;
}

/** A failed or flaky test, with all that its words tell of the cluster. */
export interface FailedTest {
  test: RunTest;
  statement: string;
  words: Set<string>;
  /** Those that the statement names as such, most telling first. */
  objects: NamedObject[];
  /** Pairs such as `Kafka: ledger`, which may be anything until a `ledger-kafka-0` bears one out. */
  possibleObjects: { kind: string; name: string }[];
  apiGroups: string[];
  /** What it speaks of as a class, without naming one. */
  speaksOf: Record<'pods' | 'nodes' | 'operators', boolean>;
  /** For a timeout that names nothing: what the lines before it were waiting for. */
  awaited(): Awaits | null;
  /** A command failed, and its words were lost. */
  isSilentCommand: boolean;
  /** It found something unwell or absent, as opposed to holding a wrong value or being itself broken. */
  foundUnwell: boolean;
  /** It only waited, so anything that it set up may be why. */
  waited: boolean;
  /** The error that it shows is one that it asked for. */
  wantedError: boolean;
}

const CUT_OFF =
  /connection (?:aborted|closed)|lost connection|(?:unexpected|":) EOF\b|broken pipe/i;
/** Ways of saying that something was found unwell or absent. */
const UNWELL = new RegExp(
  [
    CUT_OFF,
    /\b(?:un|not ?)?(?:ready|available|healthy|reachable|scheduled|schedulable|bound)\b|(?:ready|available)Replicas|\bstatus\.\w/,
    /(?<!(?:error|failed|while|when|after) )\brunning\b(?! (?:command|kubectl|oc|helm|\/))|\bcompleted?\b(?! with exit)/,
    /\b(?:pending|succeeded|evicted|degraded|terminating|activating|inactive)\b/,
    /\bcrash|\brestart(?:s|ed|ing|Count)?\b|back-?off\b|ErrImagePull|OOMKilled|\bexit(?:ed)?(?: with)? (?:code|status):? 1(?:37|43)\b/,
    /\b(?:refused|reset by peer|no route|no such host|no endpoints|50[234])\b/,
    /\bstill exists\b|\bhas no (?:external|load ?balancer|ingress)|waiting to start|container not found|host assigned|pod ran to completion|Wrong\w*Status|unexpected (?:phase|state)/,
    /\b(?:phase|status|state|condition)\W[^\n]{0,40}\bfailed\b|\b(?:pod|job|container|unit|service)\b[^\n]{0,80}\b(?:failed|terminated)\b/,
    /(?:\bnot|n't|\bnever|\bfail(?:ed|s)? to) (?:(?:be|been|get|got|yet) )?(?:start|bec[ao]me|c[ao]me up|finish|go away|went away|disappear|roll(?:ed)? out|scale|converge|reconcile|recover)/,
    /(?:\bnot|n't|\bnever) (?:(?:be|been|get|got|yet) )?(?:deleted|removed|gone|provisioned|issued|mounted|attached|drained)\b|\bstill (?:present|there)\b|\bstuck\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const WAIT_COMMAND = /\b(?:kubectl|oc|helm)\b[^\n]{0,200}(?:\bwait\b|\brollout\W{1,4}status\b)/i;
/** Words for a wait that ran out, other than "timeout". */
const VAIN_WAIT =
  /\bwait(?:ed|ing)? (?:for|until)\b|after \d+ (?:retries|attempts|tries)|progress deadline|\bg[ai]ve(?:s|n)? up\b|(?:\bnot|n't|\bnever) (?:finish|complete|settle|bec[ao]me|c[ao]me up|appear|roll(?:ed)? out)/i;
/** Something is not there. After long enough, that is a wait too, unless a value was compared. */
const ABSENCE = /\b(?:no|not|never|nothing)\b|n't\b/i;
const COMPARISON = /\b(?:got|want(?:ed)?|expected|equal|contains?|match(?:es)?|assert)\b|[=!]=/i;
const LONG_SEC = 10;
/** Chainsaw and kuttl poll an object until its status is as wanted. */
const AWAITED_STATUS =
  /\bv\d\w*\/[A-Z]\w+\/[^]*\bstatus\b|^resource [A-Z]\w+:[^]*\.status\b|\bno resources matched of kind|\bfailed in step [^]*" not found/;
const SET_UP_SEC = 15;
const RAN_OUT = /context deadline exceeded|timed out waiting for/;
/** It wanted an error, and is unhappy only with its wording. */
const WANTED_ERROR =
  /(?:to (?:contain substring|match (?:error|regular expression)|have prefix)|(?:does not|should) contain|, want(?:ed)?)\b[^]{0,200}?(?:forbidden|denied|exceeded|violates|not found|invalid|refused|unauthori)/i;
/** The API's answer to a request that was wrong in itself. */
const OWN_MISTAKE = /\balready exists\b|the object has been modified|\bis invalid\b|unknown field/;

const KIND_AND_NAME = /\b([A-Z][a-z]\w{1,40}):? "?([a-z][a-z\d-]{1,62})\b/g;
const API_GROUP = /(?<![\w.-])[a-z\d-]+(?:\.[a-z\d-]+)+(?=\/v\d)/g;
const SILENT_COMMAND = /\b(?:kubectl|oc|helm)\b[^]*\bexit (?:status|code):? \d+\W*$/;
const COULD_NOT =
  /^(?:\w+: )?(?:could not|couldn't|cannot|unable to|failed to) [^:\n]*(?:\nassert [^=]*)?$/i;
const HELM_RELEASE = /\bRelease "([a-z\d-]+)" does not exist\. Installing/;
const LAST_WAITS = 3;

/** Those that failed in their own right. The run's kinds let a custom resource be known when it is named. */
export async function readFailures(
  tests: readonly RunTest[],
  listKinds: () => Promise<string[]>,
): Promise<FailedTest[]> {
  const failed = tests.filter(
    ({ status, followsFrom }) => (status === 'failed' || status === 'flaky') && !followsFrom,
  );
  const kinds = failed.length > 0 ? await listKinds() : [];
  return failed.map((test) => readFailure(test, kinds));
}

function readFailure(test: RunTest, kinds: readonly string[]): FailedTest {
  const { kind = 'other', waitedFor } = test.parsed ?? {};
  const statement = test.parsed?.statement ?? test.failure ?? '';
  const wantedError = kind !== 'timeout' && WANTED_ERROR.test(statement);
  const ownFault =
    ['panic', 'race', 'build'].includes(kind) ||
    wantedError ||
    (OWN_MISTAKE.test(statement) && !WAIT_COMMAND.test(statement));
  // A step's last line is often a summary of the timeout above it.
  const saysSo = (): boolean =>
    VAIN_WAIT.test(statement) ||
    ((test.durationSec ?? 0) >= LONG_SEC &&
      test.kind === 'test' &&
      ABSENCE.test(statement) &&
      !COMPARISON.test(statement)) ||
    (test.kind === 'step' && RAN_OUT.test(test.output));
  const waited =
    !ownFault &&
    (kind === 'timeout' ||
      AWAITED_STATUS.test(statement) ||
      WAIT_COMMAND.test(statement) ||
      satOutItsCommand(test) ||
      ((kind === 'other' || kind === 'assertion') && saysSo()));
  const objects = test.parsed?.objects ?? namedObjects(statement, kinds);
  const pairs = statement.matchAll(KIND_AND_NAME);
  return {
    test,
    statement,
    words: wordsIn(`${statement}\n${waitedFor ?? ''}`),
    objects,
    possibleObjects: [...pairs].map(([, kind = '', name = '']) => ({ kind, name })),
    apiGroups: statement.match(API_GROUP) ?? [],
    speaksOf: {
      pods: /\b(?:pods|deployments|workloads)\b/i.test(statement),
      nodes: /\bnodes?\b/i.test(statement),
      operators: /operators?\b/i.test(statement),
    },
    awaited: once(() =>
      (waited || CUT_OFF.test(statement)) && objects.length === 0
        ? readLastWaits(test, kinds)
        : null,
    ),
    isSilentCommand:
      !ownFault && ((!waited && SILENT_COMMAND.test(statement)) || COULD_NOT.test(statement)),
    foundUnwell: waited || (!ownFault && UNWELL.test(statement)),
    waited,
    wantedError,
  };
}

/** Its last command was to wait so long, and that is how long it took: it asserts on the exit code. */
function satOutItsCommand(test: RunTest): boolean {
  const limit = /\b(?:kubectl|oc|helm)\b.*--timeout[= ](\w+)/.exec(
    ownLines(test).findLast((line) => /\b(?:kubectl|oc|helm) /.test(line)) ?? '',
  )?.[1];
  const overSec = (test.durationSec ?? NaN) - ((limit && parseGoDuration(limit)) || NaN);
  return overSec >= 0 && overSec < SET_UP_SEC;
}

function readLastWaits(test: RunTest, kinds: readonly string[]): Awaits {
  const lines = ownLines(test);
  // A traceback shows the call that waited.
  const raised = test.failure?.match(/^>? +[\w.]*wait\w*\(.*/gm) ?? [];
  const last = [...lines, ...raised]
    .filter((line) => /\b(?:wait(?:ing|_\w+)?|rollout|port-forward)\b/i.test(line))
    .filter((line) => !line.endsWith('waiting for the condition'))
    .slice(-LAST_WAITS)
    .join('\n');
  const words = wordsIn(last);
  const objects = namedObjects(last, kinds);
  const named = new Set(objects.map(({ name }) => name));
  // Helm names what it installs after the release.
  const release = lines.map((line) => HELM_RELEASE.exec(line)?.[1]).findLast(Boolean);
  const holds = (name: string): boolean =>
    named.has(name) ||
    (isDistinctive(name) && words.has(name)) ||
    (release !== undefined && named.size === 0 && `${name}-`.startsWith(`${release}-`));
  return { objects, holds };
}
