import { headline } from './headline';
import type { Explanation } from './index';
import { bareLines, type TextLine } from './lines';

/** Gomega's words for a check on a plain value, or a poll's, when the test adds none of its own. */
const SAYS_NOTHING =
  /^(?:Timed out after [\d.]+s\. )?(?:Expected <(?:bool|u?int\d*|string)>: \S{1,20} (?:not )?to .{1,40}|timed out waiting for the condition|context deadline exceeded|exit status \d+)$/;
const STEP = /^STEP: (.+?)(?: - \S+\.go:\d+)?(?: @? ?\d\d\/\d\d\/\d\d [\d:.]+)?$/;

/** Adds what a spec was doing to a reason that does not say. The statement, which blame reads, stays. */
export function withLastStep(explanation: Explanation, output: TextLine[]): Explanation {
  const { reason } = explanation;
  if (!SAYS_NOTHING.test(reason.text)) return explanation;
  const lines = bareLines(output);
  // Later steps tidy up. Ginkgo v1 does not mark where those begin.
  const end = lines.findIndex(({ text }) => text.startsWith('[FAILED] '));
  const step = lines.slice(0, Math.max(0, end)).findLast(({ text }) => STEP.test(text));
  if (!step) return explanation;
  const text = headline([reason.text, `(last step: ${STEP.exec(step.text)![1]})`]);
  return { ...explanation, reason: { ...reason, text } };
}
