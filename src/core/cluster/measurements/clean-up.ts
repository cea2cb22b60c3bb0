import { loadTestDocuments } from '../../formats/measurements';
import type { FullRecord, Position, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import { type CallDetail, isCollectionDelete } from '../api-calls';
import type { Violation } from './reported';

/** Slow calls that empty namespaces which are being deleted. */
export interface CleanUp {
  /** The namespaces are not the measuring load test's. */
  earlier: boolean;
  /** The earlier load test that made them, where its config is in the run. */
  maker?: Position & { name: string; prefix: string };
  /** ClusterLoaderV2 stopped waiting for it. */
  gaveUp?: FullRecord;
}

export const CLEAN_UP_PHRASE = 'Resource cleanup error';

export function isByNamespaceController({ caller }: CallDetail): boolean {
  return caller.endsWith(':namespace-controller');
}

export async function findCleanUp(
  store: Store,
  { row, gatherer, failures: [failure] }: Violation,
  calls: (CallDetail & TimeRange)[],
  window: TimeRange | null,
): Promise<CleanUp | null> {
  const most = (test: (call: CallDetail) => boolean): boolean =>
    calls.filter(test).length > calls.length / 2;
  if (!isCollectionDelete(row) || !most(isByNamespaceController)) return null;
  const madeWith = (prefix: string): boolean =>
    most(({ namespace }) => namespace.startsWith(`${prefix}-`));
  const [maker] = store.documents(loadTestDocuments).flatMap(({ file, data }) => {
    const { name, namespacePrefix: prefix, prefixLine: line } = data;
    return prefix && madeWith(prefix) ? { file, line, name, prefix } : [];
  });
  const ownPrefix = failure && gatherer?.namespacePrefix;
  let earlier = window !== null && calls.some(({ from }) => from < window.from);
  if (ownPrefix) earlier = !madeWith(ownPrefix) && (!!maker || earlier);
  else if (maker && failure?.loadTest) earlier = maker.name !== failure.loadTest;
  if (!earlier) return { earlier };
  const errors = await store.find({ source: 'log', phrases: [CLEAN_UP_PHRASE], to: window?.from });
  return { earlier, maker, gaveUp: errors.at(-1) };
}
