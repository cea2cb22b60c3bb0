import { uniqueBy } from '../model/collections';
import { parseGoDuration } from '../model/time';
import type { NamedObject, RunTest } from '../tests/run-test';
import { isDistinctive, ownLines, wordsIn } from '../tests/words';

/** A failed test, as it is held against faults. */
export interface Victim {
  test: RunTest;
  statement: string;
  words: Set<string>;
  objects: NamedObject[];
  /** It found something unwell or absent, as opposed to holding a wrong value or being itself broken. */
  foundUnwell: boolean;
  /** It only waited, so anything that it set up may be why. */
  waited: boolean;
  /** The error that it shows is one that it asked for. */
  wantedError: boolean;
}

/** Ways of saying that something was found unwell or absent. */
const UNWELL = new RegExp(
  [
    /\b(?:un|not ?)?(?:ready|available|healthy|reachable|scheduled|schedulable|bound)\b|(?:ready|available)Replicas|\bstatus\.\w/,
    /(?<!(?:error|failed|while|when|after) )\brunning\b(?! (?:command|kubectl|oc|helm|\/))|\bcompleted?\b(?! with exit)/,
    /\b(?:pending|succeeded|evicted|degraded|terminating|activating|inactive)\b/,
    /\bcrash|\brestart(?:s|ed|ing|Count)?\b|back-?off\b|ErrImagePull|OOMKilled|\bexit(?:ed)?(?: with)? (?:code|status):? 1(?:37|43)\b/,
    /\b(?:refused|reset by peer|no route|no such host|no endpoints|50[234])\b/,
    /\bstill exists\b|\bhas no (?:external|load ?balancer|ingress)|waiting to start|container not found|host assigned|pod ran to completion|Wrong\w*Status|unexpected (?:phase|state)/,
    /\b(?:phase|status|state|condition)\W[^\n]{0,40}\bfailed\b|\b(?:pod|job|container|unit|service)\b[^\n]{0,80}\b(?:failed|terminated)\b/,
    /\bdid not (?:start|become|come up|finish)\b|\bnever (?:became|started|finished)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** Words for a wait that ran out, other than "timeout". */
const VAIN_WAIT =
  /\b(?:kubectl|oc|helm)\b[^\n]{0,200}(?:\bwait\b|\brollout\W{1,4}status\b)|\bwait(?:ed|ing)? (?:for|until)\b|after \d+ (?:retries|attempts|tries)|progress deadline/i;
/** Chainsaw and kuttl poll an object until its status is as wanted. */
const AWAITED_STATUS =
  /\bv\d\w*\/[A-Z]\w+\/[^]*\bstatus\b|^resource [A-Z]\w+:[^]*\.status\b|\bno resources matched of kind/;
const SET_UP_SEC = 15;
const RAN_OUT = /context deadline exceeded|timed out waiting for/;
/** It wanted an error, and is unhappy only with its wording. */
const WANTED_ERROR =
  /(?:to (?:contain substring|match (?:error|regular expression)|have prefix)|(?:does not|should) contain|, want(?:ed)?)\b[^]{0,200}?(?:forbidden|denied|exceeded|violates|not found|invalid|refused|unauthori)/i;
/** The API's answer to a request that was wrong in itself. */
const OWN_MISTAKE = /\balready exists\b|the object has been modified|\bis invalid\b|unknown field/;

/** `Backup shop/nightly`, `backups.shop.test "nightly"`, `backup/nightly`. */
const MENTION =
  /(?<![\w./-])(?=([A-Za-z]{3,40})(?:\.[a-z\d.]{1,80})?(\/|: ?| )\\*(["'])?(?:([a-z\d-]{1,63})\/)?([a-z\d][a-z\d.-]{0,251}[a-z\d])(?![\w/-]))/g;

/** `kinds` are those on record, so that a custom resource is known when it is named. */
export function describeVictim(test: RunTest, kinds: readonly string[] = []): Victim {
  const { kind = 'other', objects = [], waitedFor } = test.parsed ?? {};
  const statement = test.parsed?.statement ?? test.failure ?? '';
  const wantedError = kind !== 'timeout' && WANTED_ERROR.test(statement);
  const ownFault =
    ['panic', 'race', 'build'].includes(kind) || wantedError || OWN_MISTAKE.test(statement);
  // A step's last line is often a summary of the timeout above it.
  const saysSo = (): boolean =>
    VAIN_WAIT.test(statement) || (test.kind === 'step' && RAN_OUT.test(test.output));
  const waited =
    !ownFault &&
    (kind === 'timeout' ||
      AWAITED_STATUS.test(statement) ||
      satOutItsCommand(test) ||
      ((kind === 'other' || kind === 'assertion') && saysSo()));
  return {
    test,
    statement,
    words: wordsIn(`${statement}\n${waitedFor ?? ''}`),
    objects: uniqueBy(
      [...namedOfKinds(statement, kinds, objects), ...objects],
      ({ name, namespace }) => `${namespace}/${name}`,
    ),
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

function namedOfKinds(
  statement: string,
  kinds: readonly string[],
  known: NamedObject[],
): NamedObject[] {
  return Array.from(statement.matchAll(MENTION)).flatMap(
    ([, word, joint, quote, namespace, name = '']) => {
      const same = known.find((object) => object.name === name);
      const isMarked = quote ?? namespace ?? (joint === '/' || isDistinctive(name));
      const spelling = word!.toLowerCase();
      const kind = kinds.find((each) =>
        [spelling, spelling.slice(0, -1)].includes(each.toLowerCase()),
      );
      if (!kind || !isMarked || same?.kind) return [];
      return { kind, namespace: namespace ?? same?.namespace ?? null, name };
    },
  );
}
