import type { Finding } from '../model/findings';
import type { SourceMark, SourcePlace } from '../model/places';
import type { TestResult } from '../model/tests';

export interface Workspace {
  roots: readonly string[];
  installPaths?: Record<string, string>;
}

/** By test id. */
export const locateTests: (
  workspace: Workspace,
  tests: readonly TestResult[],
) => Promise<Record<string, SourcePlace>> = () => Promise.resolve({});

/** Each finding's hints as marks, by finding id. */
export const locateHints: (
  workspace: Workspace,
  findings: readonly Finding[],
  tests: readonly TestResult[],
) => Promise<Record<string, SourceMark[]>> = () => Promise.resolve({});
