import { NODE_UNITS } from '../cluster/units';
import { groupBy } from '../model/collections';
import { isSystemNamespace } from '../model/namespaces';
import { describeSubject } from '../model/subjects';
import type { FailedTest } from '../tests/failure/failed-test';
import type { Footprints } from '../tests/footprint';
import type { NamedObject, RunTest } from '../tests/run-test';
import {
  clusterOperatorLinks,
  controlPlaneLinks,
  operatorLinks,
  refusedKindLinks,
} from './by-controller';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { Maker, TracedFault } from './traced-fault';
import { beganDuring, heldWhenFailed, isDuring } from './timing';
import { treatment } from './weights';

const MAX_MEANWHILE = 3;
/** A test that gives this name to what it makes has broken it on purpose. */
const MEANT_TO_FAIL =
  /(?:^|-)(?:broken|bad|invalid|bogus|faulty|failing|crash(?:ing|er)|dead|pending|unschedulable|nonexistent)(?:-|$)/;

/** Joins a test whose failure names nothing at fault to the faults in what it set up or relied on. */
export class FootprintLinks {
  private readonly byMaker: Map<RunTest, { maker: Maker; traced: TracedFault }[]>;
  private readonly weighty: TracedFault[];

  constructor(
    tracedFaults: readonly TracedFault[],
    private readonly noticeable: readonly TracedFault[],
    private readonly scope: Scope,
    private readonly footprints: Footprints,
  ) {
    this.weighty = tracedFaults.filter(({ fault }) => treatment(fault).footprint === 'all');
    const made = tracedFaults.flatMap((f) => f.makers.map((maker) => ({ maker, traced: f })));
    this.byMaker = groupBy(made, ({ maker }) => maker.test);
  }

  async find(failed: FailedTest): Promise<Link[]> {
    if (!failed.foundUnwell) return [];
    const mayBeWhy = (traced: TracedFault): boolean =>
      heldWhenFailed(traced.fault, failed.test) !== false &&
      !this.scope.belongsToAnother(traced, failed);
    const held = this.weighty.filter(mayBeWhy);
    for (const look of [
      () => this.awaited(failed, held),
      () => this.made(failed).filter(({ traced }) => mayBeWhy(traced)),
      () => this.inNamespace(failed, held),
      () => clusterOperatorLinks(failed, held),
      () => refusedKindLinks(failed, this.noticeable, this.scope),
      () => operatorLinks(failed, held),
      () => controlPlaneLinks(failed, held, this.footprints),
    ]) {
      const links = await look();
      if (links.length > 0) return links;
    }
    return held
      .filter(({ fault }) => !fault.commonplace && fault.weight !== 'routine')
      .filter(({ fault }) => beganDuring(fault, failed.test) || fault.pauses?.length)
      .filter(({ fault }) => heldWhenFailed(fault, failed.test))
      .slice(0, MAX_MEANWHILE)
      .map((traced) => ({
        traced,
        confidence: 'low',
        basis: 'time',
        grounds: `It held when the ${failed.test.kind} failed, but nothing shows that the two are related.`,
      }));
  }

  private made({ test, objects, waited }: FailedTest): Link[] {
    return (this.byMaker.get(test) ?? []).flatMap(({ maker, traced }) => {
      const subject = maker.made;
      const { footprint } = treatment(traced.fault);
      const counts = footprint === 'all' || (footprint !== 'none' && maker.by === 'namespace');
      if (!subject || !counts || MEANT_TO_FAIL.test(subject.name)) return [];
      // One node holds many things that a test never uses. A wait for the node needs its own units.
      const isNeeded = ({ kind }: NamedObject): boolean =>
        kind === 'Node' && NODE_UNITS.includes(subject.name);
      if (maker.by === 'folder' && !(waited && objects.every(isNeeded))) return [];
      const places = objects.flatMap(
        ({ kind, name, namespace }) => (kind === 'Namespace' ? name : namespace) ?? [],
      );
      const waitsElsewhere =
        !!subject.namespace && places.length > 0 && !places.includes(subject.namespace);
      // Much comes about while a test runs, and this one says that it failed over something else.
      const isGuess =
        maker.by === 'time' && objects.some(({ kind }) => test.kind === 'step' || kind === 'Pod');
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
      const held = traced.fault.subjects.includes(subject) ? 'held' : 'held it up';
      const grounds = `${how}, and the fault ${held} until the ${test.kind} failed.`;
      return [medium(traced, 'footprint', grounds)];
    });
  }

  /** A bare timeout, where the lines before it say what was being waited for. */
  private async awaited(failed: FailedTest, held: TracedFault[]): Promise<Link[]> {
    const { test, awaited, waited } = failed;
    const links: Link[] = [];
    for (const traced of held) {
      const alias = traced.aliases.find(
        ({ subject }) => subject.namespace && awaited()?.holds(subject.name),
      );
      if (
        !alias ||
        !(await this.scope.means({ ...failed, objects: awaited()!.objects }, alias, traced))
      )
        continue;
      const grounds = `The ${test.kind} was waiting for ${describeSubject(alias.subject)} when it ${waited ? 'timed out' : 'was cut off'}.`;
      links.push(medium(traced, 'footprint', grounds));
    }
    return links;
  }

  /** A wait for all the pods of a namespace. */
  private inNamespace(failed: FailedTest, held: TracedFault[]): Link[] {
    const { test, objects, speaksOf, words } = failed;
    if (objects.some(({ kind }) => kind !== 'Namespace')) return [];
    return held.flatMap((traced) => {
      const pod = traced.aliases.find(({ subject }) => subject.kind === 'Pod')?.subject;
      const namespace = pod?.namespace;
      if (!namespace) return [];
      const isNamed =
        speaksOf.pods && words.has(namespace) && this.scope.worksIn(failed, namespace);
      const isShared = isSystemNamespace(namespace) || namespace === 'default';
      const isUsed =
        failed.waited &&
        !isShared &&
        (test.kind === 'test' ? traced.makers.length === 0 : isDuring(traced.born, test)) &&
        beganDuring(traced.fault, test) &&
        this.footprints.worksIn(test, namespace);
      if (!isNamed && !isUsed) return [];
      const grounds = isNamed
        ? `The failure is about the pods of ${namespace}, and ${pod.name} is one of them.`
        : `The ${test.kind} works in ${namespace}, where ${pod.name} broke while it ran.`;
      return [medium(traced, 'namespace', grounds)];
    });
  }
}
