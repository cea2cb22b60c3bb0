import type { Cluster } from '../cluster';
import { isStaticPod } from '../cluster/control-plane';
import type { Trigger } from '../model/faults';
import { parseServiceAccount } from '../model/service-accounts';
import { areKin, type Attribution, type Footprints } from '../tests/footprint';
import type { RunTest } from '../tests/run-test';
import { isDistinctive, ownLines } from '../tests/words';
import { chainFrom, type TracedFault } from './traced-fault';
import { failureTime } from './timing';

/** Another test that brought a fault about. */
export interface Culprit {
  test: RunTest;
  /** Completes a sentence about the test. */
  did: string;
  changedObject: boolean;
}

const MAKING = /\b(?:creat|appl[iy]|install|deploying|regist)/i;
/** A time that comes with a word is known no better. */
const ROUGH_MS = 1000;
const NEWBORN_MS = 30_000;
const SUITE_SET_UP = /^\[?(?:Synchronized|Report)?(?:Before|After)Suite|^\[DeferCleanup|^TestMain$/;

/** Asks the root of the chain first. A test that failed of its own making has no culprit. */
export async function findCulprit(
  failed: RunTest,
  cause: TracedFault,
  cluster: Cluster,
  footprints: Footprints,
): Promise<Culprit | null> {
  const failedAt = failureTime(failed) ?? Infinity;
  for (const traced of chainFrom(cause).reverse()) {
    for (const trigger of traced.fault.triggers ?? []) {
      if ((trigger.time ?? -Infinity) > failedAt) continue;
      const test = await findActor(trigger, traced, failed, cluster, footprints);
      if (!test || (test.start ?? -Infinity) > failedAt) continue;
      if (areKin(test, failed) || test.kind === 'step' || SUITE_SET_UP.test(test.name)) return null;
      return {
        test,
        did: trigger.did,
        changedObject: !!trigger.object || (!!trigger.word && !trigger.time),
      };
    }
  }
  return null;
}

async function findActor(
  { object, time = null, request, word, loadTest }: Trigger,
  { born, fault }: TracedFault,
  failed: RunTest,
  cluster: Cluster,
  footprints: Footprints,
): Promise<RunTest | null> {
  if (loadTest) return footprints.loadTest(loadTest);
  // A pod acts for the test that made it, and whichever test runs at the time has no part in that.
  const named = parseServiceAccount(request?.user ?? '');
  const account = named && (await cluster.find(named, time));
  const maker = account && (await footprints.maker(account));
  if (maker) return maker.test;
  if (request?.byController) return null;
  if (object && time !== null) {
    const author = unlessGuessed(await footprints.author(object, time));
    return author ?? (word ? footprints.onlyOneThenToSay(word, time) : null);
  }
  if (word && time !== null) {
    const [only, other] = footprints.runningAt(time, ROUGH_MS);
    return other ? footprints.onlyOneThenToSay(word, time) : (only ?? null);
  }
  if (word) return footprints.onlyOneToSay(word, failed);
  if (object) {
    const found = await cluster.find(object);
    const maker = found && (await footprints.maker(found));
    if (maker) return unlessGuessed(maker);
    const isOwn = ownLines(failed).some(
      (line) => line.includes(object.name) && MAKING.test(line) && !failed.failure?.includes(line),
    );
    return isDistinctive(object.name) && !isOwn
      ? footprints.onlyOneToSay(object.name, failed, MAKING)
      : null;
  }
  if (time === null) return null;
  if (born === null || time - born >= NEWBORN_MS) return footprints.aloneAt(time);
  // What never worked was not broken by the test that happened to be running.
  // But a static pod is made anew whenever its manifest is changed.
  const subject = fault.subjects[0] && (await cluster.find(fault.subjects[0], time));
  return subject && (await isStaticPod(subject)) ? footprints.aloneAt(time) : null;
}

function unlessGuessed(attribution: Attribution | null): RunTest | null {
  return attribution && !attribution.isGuess ? attribution.test : null;
}
