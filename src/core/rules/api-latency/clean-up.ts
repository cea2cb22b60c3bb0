import { isCollectionDelete } from '../../cluster/api-calls';
import { loadTestDocuments, type Violation } from '../../cluster/measurements';
import { cite } from '../../model/cite';
import type { Evidence } from '../../model/findings';
import type { TimeRange } from '../../model/records';
import { plural } from '../../model/text';
import type { Store } from '../../store/store';
import type { CleanUp, DetailedCall } from './slow-row';

export const CLEAN_UP_PHRASE = 'Resource cleanup error';

export function isNamespaceController(caller: string): boolean {
  return caller.endsWith(':namespace-controller');
}

export async function findCleanUp(
  store: Store,
  { row, gatherer, failures }: Violation,
  calls: DetailedCall[],
  window: TimeRange | null,
): Promise<CleanUp | null> {
  const most = (test: (call: DetailedCall) => boolean): boolean =>
    calls.filter(test).length > calls.length / 2;
  if (!isCollectionDelete(row) || !most(({ caller }) => isNamespaceController(caller))) {
    return null;
  }
  const madeWith = (prefix: string | null | undefined): boolean =>
    !!prefix && most(({ namespace }) => namespace.startsWith(`${prefix}-`));
  const ownLoadTest = failures[0]?.loadTest;
  const maker = store
    .documents(loadTestDocuments)
    .find((each) => madeWith(each.data.namespacePrefix));
  const ownPrefix = failures.length > 0 ? gatherer?.namespacePrefix : null;
  const beganBefore = window !== null && calls.some(({ from }) => from < window.from);
  const earlier = ownPrefix
    ? !madeWith(ownPrefix) && (maker !== undefined || beganBefore)
    : maker && ownLoadTest
      ? maker.data.name !== ownLoadTest
      : beganBefore;
  if (!earlier) return { earlier, loadTest: null, evidence: [] };

  const evidence: Evidence[] = [];
  if (maker) {
    const count = plural(new Set(calls.map(({ namespace }) => namespace)).size, 'namespace');
    const label = `The ${count} have the prefix ${maker.data.namespacePrefix} of the ${maker.data.name} test`;
    evidence.push({ file: maker.file, line: maker.data.prefixLine, label });
  }
  const gaveUp = await store.find({ source: 'log', phrases: [CLEAN_UP_PHRASE], to: window?.from });
  const last = gaveUp.at(-1);
  if (last)
    evidence.push(cite(last, 'ClusterLoaderV2 stopped waiting for the clean-up and went on'));
  return { earlier, loadTest: maker?.data.name ?? null, evidence };
}
