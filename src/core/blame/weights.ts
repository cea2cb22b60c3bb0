import type { Fault } from '../model/faults';
import type { Severity } from '../model/findings';

interface Treatment {
  /** The worst that it is while no test failed of it. */
  alone: Severity;
  /** How much of a failed test's footprint may tie the test to it. */
  footprint: 'all' | 'own-namespace' | 'none';
}

const TREATMENTS: Record<NonNullable<Fault['weight']>, Treatment> = {
  serious: { alone: 'error', footprint: 'all' },
  settling: { alone: 'error', footprint: 'all' },
  minor: { alone: 'warning', footprint: 'own-namespace' },
  routine: { alone: 'info', footprint: 'all' },
  harmless: { alone: 'info', footprint: 'none' },
};

export function treatment({ weight = 'serious' }: Fault): Treatment {
  return TREATMENTS[weight];
}
