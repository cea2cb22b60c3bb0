import { groupBy } from '../model/collections';
import { isSystemNamespace } from '../model/namespaces';
import { describeSubject } from '../model/subjects';
import type { Footprints } from '../tests/footprint';
import { namedObjects } from '../tests/failure/objects';
import type { RunTest } from '../tests/run-test';
import { isDistinctive, ownLines, wordsIn } from '../tests/words';
import { controlPlaneLinks, operatorLinks } from './by-controller';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { Maker, Suspect } from './suspect';
import { beganDuring, heldWhenFailed, isDuring } from './timing';
import type { Victim } from './victim';
import { treatment } from './weights';

const LAST_LINES = 3;
const HELM_RELEASE = /\bRelease "([a-z\d-]+)" does not exist\. Installing/;
const MAX_MEANWHILE = 3;

/** Joins a test whose failure names nothing at fault to the faults in what it set up or relied on. */
export class FootprintLinks {
  private readonly byMaker: Map<RunTest, { maker: Maker; suspect: Suspect }[]>;
  private readonly serious: Suspect[];

  constructor(
    suspects: readonly Suspect[],
    private readonly scope: Scope,
    private readonly footprints: Footprints,
  ) {
    this.serious = suspects.filter(({ fault }) => treatment(fault).footprint === 'all');
    const made = suspects.flatMap((suspect) => suspect.makers.map((maker) => ({ maker, suspect })));
    this.byMaker = groupBy(made, ({ maker }) => maker.test);
  }

  find(victim: Victim): Link[] {
    if (!victim.foundUnwell) return [];
    const mayBeWhy = (suspect: Suspect): boolean =>
      heldWhenFailed(suspect.fault, victim.test) !== false &&
      !this.scope.belongsToAnother(suspect, victim);
    const held = this.serious.filter(mayBeWhy);
    for (const look of [
      () => this.awaited(victim, held),
      () => this.made(victim).filter(({ suspect }) => mayBeWhy(suspect)),
      () => this.inNamespace(victim, held),
      () => operatorLinks(victim, held),
      () => controlPlaneLinks(victim, held, this.footprints),
    ]) {
      const links = look();
      if (links.length > 0) return links;
    }
    return held
      .filter(({ fault }) => !fault.commonplace && fault.weight !== 'routine')
      .filter(({ fault }) => beganDuring(fault, victim.test) || fault.pauses?.length)
      .filter(({ fault }) => heldWhenFailed(fault, victim.test))
      .slice(0, MAX_MEANWHILE)
      .map((suspect) => ({
        suspect,
        confidence: 'low',
        basis: 'time',
        grounds: `It held when the ${victim.test.kind} failed, but nothing shows that the two are related.`,
      }));
  }

  private made({ test, objects, waited }: Victim): Link[] {
    return (this.byMaker.get(test) ?? []).flatMap(({ maker, suspect }) => {
      const subject = maker.made;
      const { footprint } = treatment(suspect.fault);
      const counts = footprint === 'all' || (footprint !== 'none' && maker.by === 'namespace');
      if (!subject || !counts) return [];
      // One node holds many things that a test never uses.
      if (maker.by === 'folder' && (!waited || objects.length > 0)) return [];
      const places = objects.flatMap(
        ({ kind, name, namespace }) => (kind === 'Namespace' ? name : namespace) ?? [],
      );
      const waitsElsewhere =
        !!subject.namespace && places.length > 0 && !places.includes(subject.namespace);
      // A step sets up a great deal, and may have failed over any of it.
      const isGuess = maker.by === 'time' && test.kind === 'step' && objects.length > 0;
      // Add-on managers put things there at any time.
      const isAddOn =
        maker.by === 'time' &&
        isSystemNamespace(subject.namespace ?? '') &&
        !this.footprints.worksIn(test, subject.namespace!);
      if (waitsElsewhere || isGuess || isAddOn) return [];
      const what = describeSubject(subject);
      const how = {
        namespace: `${what} is in the ${test.kind}'s own namespace`,
        output: `The ${test.kind}'s own output names the workload of ${what}`,
        folder: `The files that show the fault in ${what} are the ${test.kind}'s own`,
        time: `${what} was set up while only this ${test.kind} ran`,
      }[maker.by];
      const held = suspect.fault.subjects.includes(subject) ? 'held' : 'held it up';
      return [
        medium(
          suspect,
          'footprint',
          `${how}, and the fault ${held} until the ${test.kind} failed.`,
        ),
      ];
    });
  }

  /** A bare timeout, where the lines before it say what was being waited for. */
  private awaited({ test, objects, waited }: Victim, held: Suspect[]): Link[] {
    if (!waited || objects.length > 0) return [];
    const waits = ownLines(test).filter((line) => /\b(?:wait(?:ing)?|rollout)\b/i.test(line));
    const last = waits
      .filter((line) => !line.endsWith('waiting for the condition'))
      .slice(-LAST_LINES)
      .join('\n');
    const words = wordsIn(last);
    const named = new Set(namedObjects(last).map(({ name }) => name));
    // Helm names what it installs after the release.
    const release = ownLines(test)
      .map((line) => HELM_RELEASE.exec(line)?.[1])
      .findLast(Boolean);
    const isAwaited = (name: string): boolean =>
      named.has(name) ||
      (isDistinctive(name) && words.has(name)) ||
      (release !== undefined && named.size === 0 && `${name}-`.startsWith(`${release}-`));
    return held.flatMap((suspect) => {
      const face = suspect.faces.find(
        ({ subject }) => subject.namespace && isAwaited(subject.name),
      );
      if (!face) return [];
      const grounds = `The ${test.kind} was waiting for ${describeSubject(face.subject)} when it timed out.`;
      return [medium(suspect, 'footprint', grounds)];
    });
  }

  /** A wait for all the pods of a namespace. */
  private inNamespace(victim: Victim, held: Suspect[]): Link[] {
    const { test, objects, statement, words } = victim;
    if (objects.some(({ kind }) => kind !== 'Namespace')) return [];
    const forPods = /\b(?:pods|deployments|workloads)\b/i.test(statement);
    return held.flatMap((suspect) => {
      const pod = suspect.faces.find(({ subject }) => subject.kind === 'Pod')?.subject;
      const namespace = pod?.namespace;
      if (!namespace) return [];
      const isNamed = forPods && words.has(namespace) && this.scope.worksIn(victim, namespace);
      const isShared = isSystemNamespace(namespace) || namespace === 'default';
      const isUsed =
        victim.waited &&
        !isShared &&
        (test.kind === 'test' ? suspect.makers.length === 0 : isDuring(suspect.born, test)) &&
        beganDuring(suspect.fault, test) &&
        this.footprints.worksIn(test, namespace);
      if (!isNamed && !isUsed) return [];
      const grounds = isNamed
        ? `The failure is about the pods of ${namespace}, and ${pod.name} is one of them.`
        : `The ${test.kind} works in ${namespace}, where ${pod.name} broke while it ran.`;
      return [medium(suspect, 'namespace', grounds)];
    });
  }
}
