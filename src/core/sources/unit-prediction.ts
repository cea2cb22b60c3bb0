import path from 'node:path';
import type { SourceHint, SourcePlace } from '../model/places';
import {
  computeBudget,
  describeCycle,
  describeVerdict,
  diskFiles,
  perProfile,
  profilesNamed,
  unitOfFile,
} from '../systemd';

/** The hint's message, and beside it what the workspace's unit file predicts for the same failure. */
export function withPrediction(
  { message, mode, profile }: Extract<SourceHint, { kind: 'unit' }>,
  { root, file }: SourcePlace,
  installPaths?: Record<string, string>,
): string {
  const unit = unitOfFile(path.join(root, file), { root, files: diskFiles, installPaths });
  if (!unit) return message;
  const budgets = profilesNamed(profile ? [profile] : []).map((each) => computeBudget(unit, each));
  const predictions = perProfile(budgets, ({ modes }) => {
    const outcome = modes.find((each) => each.mode === mode);
    return outcome
      ? [describeCycle(outcome), describeVerdict(outcome)].filter(Boolean).join(' apart, ')
      : null;
  }).map(({ text, on, budget }) => {
    const where = budgets.length === 1 ? budget.profile.label : on;
    return `; predicted${where && ` on ${where}`}: ${text}`;
  });
  return message + predictions.join('');
}
