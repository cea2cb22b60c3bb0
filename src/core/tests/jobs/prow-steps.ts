import { jobDocuments } from '../../formats/documents';
import { parentFolder } from '../../model/text';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import { findMarkers, readEnd, readStretch } from './log-lines';
import { stepFromLines, type FailedStep } from './step';

const STEP_LOG = 'build-log.txt';
const VERDICT = /^(?:Step|Pod) (?!phase )(\S+) failed after (\w[\w.]*\w)\.?$/;
const KUBETEST_END = "' finished in ";
export const prowPhrases = [
  ' failed after ',
  'Running step ',
  'Logs for container ',
  'Executing pod ',
  KUBETEST_END,
];

/** The failed steps of ci-operator, by the name of their pod. */
export async function operatorSteps(store: Store): Promise<FailedStep[]> {
  const steps = new Map<string, FailedStep>();
  for (const [file, markers] of await findMarkers(store, prowPhrases.slice(0, -1))) {
    for (const { message, line, time } of markers) {
      const [, name, duration = ''] = VERDICT.exec(message) ?? [];
      if (!name) continue;
      // A failed step's log is printed just before its verdict.
      const opening = markers.findLast(
        (marker) =>
          marker.line < line &&
          (marker.message.startsWith(`Running step ${name}.`) ||
            marker.message === `Executing pod "${name}"` ||
            marker.message.includes(`container test in pod ${name}:`)),
      );
      const lines = await readStretch(store, file, (opening?.line ?? 0) + 1, line);
      const seconds = parseGoDuration(duration);
      const start = time === null || seconds === null ? null : time - seconds * 1000;
      if (!steps.has(name)) steps.set(name, { name, file, line, lines, start, end: time });
    }
  }
  for (const step of await stepsInFolders(store, new Set(steps.keys()))) {
    const told = steps.get(step.name);
    steps.set(step.name, { ...step, start: told?.start ?? step.start, end: told?.end ?? step.end });
  }
  return [...steps.values()];
}

/** Each step uploads its log and its result to `artifacts/<test>/<step>/`. */
async function stepsInFolders(store: Store, knownToFail: Set<string>): Promise<FailedStep[]> {
  const results = store.documents(jobDocuments).filter(({ data }) => data.origin === 'finished');
  const steps: FailedStep[] = [];
  for (const { path } of store.files.filter((file) => file.path.endsWith(`/${STEP_LOG}`))) {
    const folder = parentFolder(path);
    const names = /(?:^|[/!])artifacts\/([^/!]+)\/(?:([^/!]+)\/)?$/.exec(folder)?.slice(1);
    if (!names) continue;
    const name = names.filter(Boolean).join('-');
    const result = results.find(({ file }) => parentFolder(file) === folder)?.data;
    if (!knownToFail.has(name) && (!result || result.result === 'SUCCESS')) continue;
    const lines = await readEnd(store, path);
    if (lines.length === 0) continue;
    const step = stepFromLines(name, lines);
    steps.push({ ...step, folder, end: result?.finished ?? step.end });
  }
  return steps;
}

/** kubetest reports a step as `error during <command>: exit status 1`, and logs when it ends. */
export async function kubetestStep(
  store: Store,
  name: string,
  failure: string,
): Promise<FailedStep | null> {
  const command = /^error during ([^\s:]+)/.exec(failure)?.[1];
  if (!command) return null;
  for (const [file, ends] of await findMarkers(store, [KUBETEST_END])) {
    const index = ends.findLastIndex(({ message }) => message.includes(`Step '${command}`));
    if (index < 0) continue;
    const lines = await readStretch(
      store,
      file,
      (ends[index - 1]?.line ?? 0) + 1,
      ends[index]!.line - 1,
    );
    if (lines.length > 0) return stepFromLines(name, lines);
  }
  return null;
}
