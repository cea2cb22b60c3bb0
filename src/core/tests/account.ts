import { explainFailure, type Explanation, type TextLine } from './failure';
import { withLastStep } from './failure/last-step';

/** What one file says that a test printed, and why it failed. */
export interface Account {
  failure?: string;
  output?: string;
  explanation?: Explanation | null;
}

const BASES = ['weak', 'ranked', 'stated'];

export function joinLines(lines: readonly TextLine[]): string {
  return lines.map(({ text }) => text).join('\n');
}

/** Some writers put only `Failed` in the failure, and the rest in the output. */
export function failedAccount(file: string, failure: TextLine[], output: TextLine[] = []): Account {
  const stated = explainFailure(file, failure, 'message');
  const isEnough = output.length === 0 || (stated && stated.basis !== 'weak');
  const printed = joinLines(output);
  const said = joinLines(failure);
  const explanation = isEnough ? stated : betterExplanation(stated, explainFailure(file, output));
  return {
    failure: said.trim() || printed,
    output: mergeOutput(printed, said),
    explanation: explanation && withLastStep(explanation, output),
  };
}

export function betterExplanation(
  first: Account['explanation'],
  second: Account['explanation'],
): Account['explanation'] {
  if (!first || !second) return first ?? second;
  return BASES.indexOf(second.basis) > BASES.indexOf(first.basis) ? second : first;
}

/** `first`, then the lines of `second` that it lacks. */
export function mergeOutput(first = '', second = ''): string {
  if (first === '' || second === '') return first || second;
  const known = new Set(first.split('\n').map((text) => text.trim()));
  return [first, ...second.split('\n').filter((text) => !known.has(text.trim()))].join('\n');
}
