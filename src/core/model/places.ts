/** What a finding wants marked in the workspace. `sources` finds it. */
export type SourceHint = { message: string } & (
  | { kind: 'test'; testId: string; role: 'failing' | 'culprit' | 'related' }
  /** A test that the run has no report for, by the name that it would be reported under. */
  | { kind: 'test-name'; name: string }
  /** The timeout that ran out. `suggestedSec` is set only where waiting longer would have helped. */
  | { kind: 'wait'; testId: string; waitSec: number | null; suggestedSec: number | null }
  /** With the distribution and failure mode of the run, the mark can give the prediction too. */
  | { kind: 'unit'; unit: string; profile?: string | null; mode?: string }
  /** A ClusterLoaderV2 measurement in its templated config. */
  | { kind: 'measurement'; identifier: string; action: string | null; config: string | null }
  /** An image reference or an object's name, as a whole token, nearest to the finding's tests. */
  | { kind: 'literal'; text: string }
  /** The lines of a test's script that a script check with one of `codes` objects to. */
  | { kind: 'script'; testId: string; unit: string; codes: string[] }
);

/** Lines and columns count from 1; the end column is exclusive. */
export interface TextRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A place in the workspace. */
export interface SourcePlace extends TextRange {
  /** The workspace folder, absolute. */
  root: string;
  /** Relative to `root`, with forward slashes. */
  file: string;
}

export interface SourceMark extends SourcePlace {
  /** `frame` is the line at which a test failed. */
  kind: SourceHint['kind'] | 'frame';
  message: string;
  /** Replaces the marked text. */
  fix?: { title: string; newText: string };
}
