import { uniqueBy } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import type { Store } from '../../store/store';
import { findMarkers, lastLineNumber, readStretch, type LogLine } from './log-lines';
import { stepFromLines, type FailedStep } from './step';

// GitHub Actions and Azure Pipelines, whose runners share the `##[…]` marks.
const ERROR = '##[error]';
const GITHUB_START = '##[group]Run ';
const GITHUB_CLEANUP = 'Post job cleanup.';
const AZURE_START = '##[section]Starting: ';
const AZURE_END = '##[section]Finishing: ';
const BOUNDARIES = [GITHUB_START, GITHUB_CLEANUP, AZURE_START, AZURE_END];
export const hostedPhrases = [ERROR, ...BOUNDARIES];

const GITHUB_VERDICT =
  /^##\[error\](?:Process completed with exit code|The (?:action|job|operation|runner|process) .*(?:timed out|exceeded|canceled|shutdown signal|failed with exit code))/;
const ACTION = /^##\[group\]Run (?:[\w.-]+\/[\w./-]+@\S+|\.\/\.github\/\S+|docker:\/\/\S+)$/;
/** The runner could not start a step, or a container for it. */
const RUNNER_ERROR =
  /^##\[error\](?:Can't find 'action\.yml'|Unable to (?:resolve action|process file command|download)|Docker \w+ failed|Failed to initialize container|One or more containers failed|The template is not valid|An error occurred trying to start process|No space left on device)/;
export const RUNNER_BEGINS =
  /^(?:Current runner version: |Prepare all required actions$|##\[section\]Starting: Initialize job$)/;
const TIMED_OUT_ACTION = /^The action '(.+)' has timed out/;
/** Downloads name each log `<number>_<job>.txt` or `<job>/<number>_<step>.txt`. */
const NUMBERED_LOG = /(?:([^/!]+)\/)?(?<![^/!])\d+_([^/!]+)\.txt$/;
/** `gh run view --log` starts each line with the job and the step. */
const JOB_AND_STEP = /^([^\t]{1,200})\t(?!UNKNOWN STEP)([^\t]{1,200})\t/;
const MAX_COMMAND_LINES = 40;
const MAX_SIGN_OFF_LINES = 2;

/** The lines of a log from one boundary to the next, if any of them is marked as an error. */
interface Section {
  opening: FullRecord | undefined;
  errors: FullRecord[];
  lastLine: number;
}

export async function hostedSteps(store: Store): Promise<FailedStep[]> {
  const steps: FailedStep[] = [];
  for (const [file, markers] of await findMarkers(store, hostedPhrases)) {
    const isOneStep = markers.filter(({ message }) => message.startsWith(GITHUB_START)).length <= 1;
    for (const section of sectionsWithErrors(markers, lastLineNumber(store, file))) {
      const step = await readStep(store, section, isOneStep);
      if (step) steps.push(step);
    }
  }
  // A download holds each step twice, and only the deeper copy has its name.
  steps.sort((a, b) => b.file.split('/').length - a.file.split('/').length);
  return uniqueBy(steps, (step) => (step.end ? `${step.end} ${step.lines.at(-1)?.text}` : step));
}

function sectionsWithErrors(markers: FullRecord[], lastLine: number): Section[] {
  const sections: Section[] = [{ opening: undefined, errors: [], lastLine }];
  for (const marker of markers) {
    const current = sections.at(-1)!;
    if (marker.message.startsWith(ERROR)) current.errors.push(marker);
    else if (BOUNDARIES.some((boundary) => marker.message.startsWith(boundary))) {
      current.lastLine = marker.line - 1;
      sections.push({ opening: marker, errors: [], lastLine });
    }
  }
  return sections.filter(({ errors }) => errors.length > 0);
}

async function readStep(
  store: Store,
  { opening, errors, lastLine }: Section,
  isOneStep: boolean,
): Promise<FailedStep | null> {
  const title = opening?.message ?? '';
  const isAzure = title.startsWith(AZURE_START);
  const verdict = errors.findLast(({ message }) => GITHUB_VERDICT.test(message));
  // A script may print an error and go on, but an action's error is how it fails.
  const isRunners = RUNNER_ERROR.test(errors.at(-1)!.message);
  // The tail of a log does not show what kind of step its last error is from.
  const endsTail = !opening && (await isLastWord(store, errors.at(-1)!, lastLine));
  if (!verdict && !isAzure && !isRunners && !endsTail && !ACTION.test(title)) return null;

  const last = verdict ?? errors.at(-1)!;
  const { file } = last;
  const from = opening?.line ?? 0;
  const head = await readStretch(store, file, from + 1, Math.min(from + 500, lastLine));
  const { command, outputFrom } = isAzure ? azureHeader(head) : githubHeader(title, head);
  const lines = await readStretch(store, file, outputFrom ?? from + 1, last.line);
  if (lines.length === 0) return null;
  for (const line of lines) {
    if (line.text.startsWith(ERROR)) line.level = 'error';
    line.text = line.text.replace(/^##\[\w+\]/, '');
  }

  const [, folder, logName] = NUMBERED_LOG.exec(file) ?? [];
  const [, printedJob, printedStep] = JOB_AND_STEP.exec(last.text) ?? [];
  const isStepLog = isAzure || (isOneStep && folder !== undefined);
  const neverBegan = !opening && (isRunners || lines.some(({ text }) => RUNNER_BEGINS.test(text)));
  const name = isAzure
    ? title.slice(AZURE_START.length)
    : (printedStep ??
      (isStepLog ? logName : undefined) ??
      TIMED_OUT_ACTION.exec(lines.at(-1)!.text)?.[1] ??
      (title.replace('##[group]', '') || (neverBegan ? 'Set up job' : (logName ?? 'Step'))));
  const step = stepFromLines(name, lines);
  return {
    ...step,
    job: printedJob ?? (isStepLog ? folder : logName),
    command: command.slice(0, MAX_COMMAND_LINES),
    start: opening?.time ?? step.start,
  };
}

/** An action may sign off and close its group after the error that fails it. */
async function isLastWord(
  store: Store,
  { file, line }: FullRecord,
  lastLine: number,
): Promise<boolean> {
  if (lastLine - line > MAX_SIGN_OFF_LINES) return false;
  const last = (await readStretch(store, file, line + 1, lastLine)).at(-1);
  return !last || last.text === '##[endgroup]';
}

interface Header {
  command: string[];
  outputFrom?: number;
}

/** The script, then settings that list the step's environment, then the group's end. */
function githubHeader(title: string, head: LogLine[]): Header {
  const end = head.findIndex(({ text }) => text === '##[endgroup]');
  if (!title.startsWith(GITHUB_START) || end < 0) return { command: [] };
  const settings = head.findIndex(({ text }) =>
    /^(?:shell: |with:$|env:$|##\[endgroup)/.test(text),
  );
  return {
    command: head.slice(0, settings).map(({ text }) => text),
    outputFrom: head[end]!.line + 1,
  };
}

/** A banner that describes the task, then a script of one line or its path. */
function azureHeader(head: LogLine[]): Header {
  const script = head.findIndex(({ text }) => text === 'Script contents:');
  const command = script < 0 ? undefined : head[script + 1];
  const help = head.findIndex(({ text }) => /^Help +: /.test(text));
  const last =
    head.find(({ text }) => /^=+ Starting Command Output =+$/.test(text)) ?? command ?? head[help];
  return { command: command ? [command.text] : [], outputFrom: last && last.line + 1 };
}
