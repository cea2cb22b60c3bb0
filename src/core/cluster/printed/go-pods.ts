import { momentAt, type PrintoutReader, seenBody } from './printout';

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
/** `&Pod{ObjectMeta:{NAME GENERATE-NAME NAMESPACE`, or a sentence that names the pod. */
const POD = new RegExp(
  String.raw`&Pod\{ObjectMeta:\{(?<dumped>${NAME}) \S* (?<home>${NAME})|\b[Pp]od (?:\\*"|(?=[a-z]*[\d-]))(?:(?<namespace>${NAME})/)?(?<name>${NAME})(?![\w/])`,
  'g',
);
const UNSCHEDULABLE =
  /Reason:Unschedulable[ ,]Message:(\d+\/\d+ nodes .{0,2000}?\.)(?:,?\}(?:\]|,| \{))/;
const CONTAINER_STATE =
  /Name:([\w.-]+)[ ,]State:(?:ContainerState)?\{Waiting:(?:&ContainerStateWaiting\{Reason:(\w+),Message:(.{0,2000}?),\}|nil[ ,]Running:nil[ ,]Terminated:&ContainerStateTerminated\{ExitCode:(\d+),Signal:\d+,Reason:(\w*),Message:(.{0,2000}?),StartedAt:)/g;

/** A pod, or its status, as Go prints it into an error or a test's log. */
export const goPodReader: PrintoutReader = {
  phrases: ['Reason:Unschedulable', 'ContainerStateWaiting{', 'ContainerStateTerminated{'],
  opening: /(Reason:Unschedulable|ContainerState(?:Waiting|Terminated)\{)/d,
  read(page, at, column) {
    const { text } = page.lines[at]!;
    const [pod, ...others] = Array.from(text.slice(0, column).matchAll(POD), ({ groups }) => ({
      kind: 'Pod',
      namespace: groups!.home ?? groups!.namespace ?? null,
      name: groups!.dumped ?? groups!.name!,
    }));
    // Of a list of pods, it is not known whose state is whose.
    const isOne =
      text.split('Phase:').length <= 2 && others.every(({ name }) => name === pod?.name);
    if (!pod || !isOne) return { end: at + 1 };
    const message = UNSCHEDULABLE.exec(text)?.[1];
    const status = {
      phase: /[Pp]hase: ?(\w+)/.exec(text)?.[1],
      conditions: message
        ? [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message }]
        : [],
      containerStatuses: Array.from(text.matchAll(CONTAINER_STATE), readContainer),
    };
    // The dump is full of times, none of which is the line's.
    return {
      end: at + 1,
      bodies: [seenBody(momentAt(page, at, text.search(POD)), pod, { status })],
    };
  },
};

function readContainer(match: RegExpMatchArray): object {
  const [, name, waitReason, waitMessage, code, reason, message] = match;
  const state = waitReason
    ? { waiting: { reason: waitReason, message: waitMessage } }
    : { terminated: { exitCode: Number(code), reason, message } };
  return { name, state };
}
