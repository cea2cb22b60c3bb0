import type { TestResult } from '../../model/tests';
import type { Store } from '../../store/store';

export const testPhrases: readonly string[] = [];

export const collectTests: (store: Store) => Promise<TestResult[]> = () => Promise.resolve([]);
