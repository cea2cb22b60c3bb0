import type { Store } from '../../store/store';
import { COMPONENT_PHRASES, observeComponents } from '../component-lines';
import type { Observations } from '../observations';

export const CLUSTER_PHRASES = [...COMPONENT_PHRASES];

export async function observeText(store: Store): Promise<Observations> {
  const observed: Observations = { bodies: [], events: [], placements: [] };
  await observeComponents(store, observed);
  return observed;
}
