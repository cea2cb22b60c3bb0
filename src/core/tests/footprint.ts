import type { Cluster, ClusterObject } from '../cluster';
import { loadTestNamed } from '../formats/documents';
import { groupBy, memoize } from '../model/collections';
import { isSystemNamespace } from '../model/namespaces';
import type { Instant } from '../model/records';
import type { Subject } from '../model/subjects';
import { escapeRegExp } from '../model/text';
import { formatClock, STAMP_MS } from '../model/time';
import { withoutStep } from './attempt';
import type { RunTest } from './run-test';
import { holdsStem, isDistinctive, ownLines, wordsIn } from './words';

/** A test, and how it is known to have made or changed something. */
export interface Attribution {
  test: RunTest;
  by: 'namespace' | 'output' | 'folder' | 'time';
  /** Its time is in whole seconds, and another test ended within that second. */
  isGuess?: boolean;
}

/** Times that were added up from durations drift. */
const DRIFT_MS = 3000;

/**
 * Says which test made or changed what. Parallel tests overlap, so time alone decides only for a
 * test that ran alone.
 */
export class Footprints {
  /** Tests, less those that only ran subtests; steps where the run has no tests. */
  private readonly actors: RunTest[];
  private readonly byName: Map<string, RunTest[]>;

  constructor(
    tests: readonly RunTest[],
    private readonly cluster: Cluster,
  ) {
    const ran = tests.filter(({ status }) => status !== 'skipped');
    const parents = new Set(ran.flatMap(({ name }) => ancestorNames(name)));
    const leaves = ran.filter(({ kind, name }) => kind === 'test' && !parents.has(name));
    this.actors = leaves.length > 0 ? leaves : ran;
    this.byName = groupBy(ran, ({ name }) => name);
  }

  readonly words = memoize((test: RunTest) => wordsIn(ownLines(test).join('\n')));

  /** How much earlier and later it may have run. An estimate that starts at a line of its own has not drifted. */
  private readonly drift = memoize(({ timesEstimated, driftMs, start, output }: RunTest) => {
    if (!timesEstimated || start === null || output.includes(formatClock(start)))
      return [0, 0] as const;
    return driftMs !== undefined && driftMs < DRIFT_MS
      ? ([driftMs, 0] as const)
      : ([DRIFT_MS, DRIFT_MS] as const);
  });

  runningAt(time: Instant, slackMs = 0): RunTest[] {
    return this.actors.filter((test) => {
      const { start, end } = test;
      const [early, late] = this.drift(test);
      return (
        start !== null &&
        end !== null &&
        start - slackMs - early <= time &&
        time <= end + slackMs + late
      );
    });
  }

  /** The test that ran at this time, if no other did. */
  aloneAt(time: Instant): RunTest | null {
    // A stamp in whole seconds was cut short, so the moment itself is likelier to be later.
    const running = this.runningAt(time % STAMP_MS === 0 ? time + STAMP_MS - 1 : time);
    return running.length === 1 ? running[0]! : null;
  }

  /** Whether the test's own lines speak of this namespace as one. */
  worksIn(test: RunTest, namespace: string): boolean {
    if (![test.name, test.output || test.failure].some((text) => text?.includes(namespace)))
      return false;
    if (!this.words(test).has(namespace)) return false;
    if (isDistinctive(namespace)) return true;
    const name = escapeRegExp(namespace);
    const asNamespace = new RegExp(
      `(?:\\b(?:namespaces?|ns|project)|\\s-n)\\W{1,3}${name}(?![\\w-])|(?<![\\w/.-])${name}/\\w`,
      'i',
    );
    return ownLines(test).some((line) => asNamespace.test(line));
  }

  /** The one test, apart from `witness`, with a line of its own that holds this word and tells of `deed`. */
  onlyOneToSay(word: string, witness: RunTest, deed = /^/): RunTest | null {
    const speakers = this.actors.filter(
      (test) =>
        test.status === 'passed' &&
        !areKin(test, witness) &&
        test.output.includes(word) &&
        ownLines(test).some((line) => line.includes(word) && deed.test(line)),
    );
    return speakers.length === 1 ? speakers[0]! : null;
  }

  /** Of the tests that ran at this time, the one whose name or own lines hold this word. */
  onlyOneThenToSay(word: string, time: Instant): RunTest | null {
    const speakers = this.runningAt(time, STAMP_MS).filter((test) =>
      [test.name, ...ownLines(test)].some((line) => line.toLowerCase().includes(word)),
    );
    return speakers.length === 1 ? speakers[0]! : null;
  }

  /** The entry for the whole of a ClusterLoaderV2 test, or else its last step. */
  loadTest(loadTest: string): RunTest | null {
    const entries = this.actors.filter(({ name }) => loadTestNamed(name) === loadTest);
    return entries.find(({ name }) => name.includes(' overall (')) ?? entries.at(-1) ?? null;
  }

  /** The one test that a namespace belongs to. Null for one that tests share. */
  readonly namespaceOwner = memoize(async (name: string): Promise<RunTest | null> => {
    if (isSystemNamespace(name) || name === 'default') return null;
    const object = await this.cluster.find({ kind: 'Namespace', namespace: null, name });
    const created = (await object?.life())?.created ?? null;
    const users = this.actors.filter((test) => this.worksIn(test, name));
    const present = created === null ? this.actors : this.runningAt(created, STAMP_MS);
    const [user] = users;
    if (users.length > 1) return null;
    const saysSo = (line: string): boolean => line.includes(name) && /creat/i.test(line);
    if (user) {
      const madeIt = user.start === null || present.includes(user) || ownLines(user).some(saysSo);
      return madeIt ? user : null;
    }
    const namesakes = present.filter((test) => isNamedAfter(name, test));
    return namesakes.length === 1 ? namesakes[0]! : null;
  });

  /** The test that made a change to `target` at `time`. */
  async author(target: Subject, time: Instant | null): Promise<Attribution | null> {
    const alone = time === null ? null : this.aloneAt(time);
    const undated = this.actors.filter(({ start }) => start === null);
    const running = time === null ? this.actors : [...this.runningAt(time, STAMP_MS), ...undated];
    const namespace = target.kind === 'Namespace' ? target.name : target.namespace;
    const owner = namespace ? await this.namespaceOwner(namespace) : null;
    if (owner && (owner.start === null || running.includes(owner))) {
      return { test: owner, by: 'namespace' };
    }
    const isCut = time !== null && time % STAMP_MS === 0;
    const rivals = isCut ? this.runningAt(time + STAMP_MS / 2, STAMP_MS / 2) : [];
    const naming = (alone ? [...new Set([alone, ...rivals])] : running).filter(
      (test) =>
        (test.output || test.failure)?.includes(target.name.split('-')[0]!) &&
        holdsStem(this.words(test), target.name) &&
        ((time !== null && test.start !== null) || isDistinctive(target.name)),
    );
    if (naming.length === 1 && target.kind !== 'Node') return { test: naming[0]!, by: 'output' };
    if (!alone || rivals.length < 2) return alone && { test: alone, by: 'time' };
    const namesakes = rivals.filter((test) =>
      sharesWord(test.name, `${target.kind} ${target.name}`),
    );
    return namesakes.length === 1
      ? { test: namesakes[0]!, by: 'time' }
      : { test: alone, by: 'time', isGuess: true };
  }

  /** The test that made an object or, for what a controller made, the object's topmost owner. */
  readonly maker = memoize(async (object: ClusterObject): Promise<Attribution | null> => {
    const top = (await object.owners()).findLast(({ kind }) => kind !== 'Node') ?? object;
    if (top.kind === 'Node') return null;
    const created = (await top.life()).created ?? (await object.life()).created;
    const found = await this.author(top, created);
    if (found?.by !== 'time') return found;
    const creation = (await top.writes()).find(({ verb }) => verb === 'create');
    // Without the request, what appears among the cluster's own parts may be anyone's.
    const isOwn = creation ? !creation.byController : !isSystemNamespace(top.namespace ?? '');
    return isOwn ? found : null;
  });

  /** The test whose name is the folder that a file lies in, as when each test has its own node. */
  readonly folderOwner = memoize((file: string): RunTest | null => {
    const folders = file.split(/[/!]/).slice(0, -1);
    for (let length = folders.length; length > 0; length--) {
      for (let from = 0; from + length <= folders.length; from++) {
        const [test, twin] = this.byName.get(folders.slice(from, from + length).join('/')) ?? [];
        if (test?.kind === 'test' && !twin && /[A-Z_]/.test(test.name)) return test;
      }
    }
    return null;
  });
}

/** Whether one is the other, a subtest of it, or a step of the same test. */
export function areKin(a: RunTest, b: RunTest): boolean {
  if (a.name !== b.name && withoutStep(a.name) === withoutStep(b.name)) return true;
  return a === b || a.name.startsWith(`${b.name}/`) || b.name.startsWith(`${a.name}/`);
}

function ancestorNames(name: string): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index));
}

/** `TestCartCheckout` and `cart-checkout-x7k2p`. */
function isNamedAfter(namespace: string, { name }: RunTest): boolean {
  const letters = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^a-z\d]/g, '')
      .replace(/^(?:test|e2e)+/, '');
  const own = letters(name.slice(name.lastIndexOf('/') + 1));
  return (
    own.length > 3 &&
    [namespace, namespace.replace(/-[a-z\d]+$/, '')].some((n) => letters(n) === own)
  );
}

/** `TestDiskQuota` and `ResourceQuota thrift`. */
function sharesWord(testName: string, objectName: string): boolean {
  const words = (text: string): string[] =>
    text.match(/[A-Z]?[a-z]{3,}/g)?.map((word) => word.toLowerCase()) ?? [];
  return words(objectName).some((word) => word !== 'test' && words(testName).includes(word));
}
