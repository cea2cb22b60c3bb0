import { BAR, CLOSE_BRACKET, OPEN_BRACKET, PLUS, SLASH, SPACE, TAB } from './bytes';
import { find, hasText, isDigit, isLowerCase, skipPadding, skipSpaces, twoDigits } from './bytes';
import { levelOfLetter } from './levels';
import type { Line } from './line';

const LONGEST_LABEL = 400;
const ACTIONS_STAMP = '2025-03-11T09:24:08.1234567Z'.length;
const BOOTSTRAP_STAMP = 'I0421 06:13:41.920'.length;
const GITLAB_STAMP = '2025-03-11T09:24:08.123456Z '.length;
const [LETTER_E, LETTER_O] = [0x45, 0x4f];
const LONGEST_SERVICE = 64;
const COMPOSE_SERVICE = /^[\w.-]+[-_]\d{1,2}$/;
const JOB_LABEL = /^[a-z][\w.=,/-]*$/;
// Test tags and kubeadm's phases look like job labels, but belong to the message.
const NOT_A_JOB =
  /^(?:sig-|k8s\.io|kubelet-|upload-|bootstrap-token|api-check|check-etcd|(?:wait-|mark-)?control-plane|(?:debug|info|warn|warning|error|preflight|init|certs|kubeconfig|etcd|addons)$)/;

/** Takes off what CI systems and kubectl put before a line. Returns where the rest starts. */
export function scanPrefixes(line: Line, start: number): number {
  let at = scanCiTime(line, start);
  const isAfterTime = at >= 0;
  if (!isAfterTime) at = start;
  if (line.bytes[at] === OPEN_BRACKET) at = scanLabel(line, at, isAfterTime);
  if (line.bytes[at] === OPEN_BRACKET && hasText(line.bytes, at, '[pod/')) at = scanPod(line, at);
  else if (at === start || isAfterTime) at = scanComposeLabel(line, at);
  line.isPrefixed = at > start;
  return at;
}

/** `gh run view --log` puts `<job>\t<step>\t` first. Returns the position after them, or -1. */
export function skipJobAndStep({ bytes, end }: Line, start: number): number {
  const limit = Math.min(end, start + LONGEST_LABEL);
  const first = find(bytes, TAB, start, limit);
  const second = first > start ? find(bytes, TAB, first + 1, limit) : -1;
  if (second < 0) return -1;
  const at = skipPadding(bytes, second + 1);
  return looksLikeActions(bytes, at) ? at : -1;
}

function scanCiTime(line: Line, at: number): number {
  const { bytes, stamp } = line;
  let end = -1;
  if (bytes[at] === OPEN_BRACKET) {
    // Jenkins pipelines.
    const close = stamp.iso(bytes, at + 1);
    if (close < 0) return scanClock(line, at + 1, true);
    if (bytes[close] === CLOSE_BRACKET) end = line.afterField(close + 1);
  } else if (looksLikeActions(bytes, at)) {
    // GitHub Actions and Azure DevOps, unless it is a runtime that dropped two zeros.
    end = line.afterField(stamp.iso(bytes, at));
    if (hasText(bytes, end, 'stdout ') || hasText(bytes, end, 'stderr ')) return -1;
  } else if (bytes[at + BOOTSTRAP_STAMP] === CLOSE_BRACKET && levelOfLetter(bytes[at])) {
    // Prow's old bootstrap script.
    const close = stamp.klog(bytes, at + 1);
    if (close === at + BOOTSTRAP_STAMP) end = line.afterField(close + 1);
  } else {
    end = scanGitLab(line, at);
    if (end < 0) return scanClock(line, at, false);
  }
  if (end >= 0) line.time.takePrinted(stamp);
  return end;
}

/** `09:53:48 `, as Jenkins renders it, or `[09:53:48] `. */
function scanClock(line: Line, at: number, isBracketed: boolean): number {
  const { bytes, stamp } = line;
  let end = stamp.clock(bytes, at);
  if (end < 0 || (isBracketed && bytes[end++] !== CLOSE_BRACKET)) return -1;
  if (line.afterField(end) < 0) return -1;
  line.time.clock = stamp.time;
  // A pipeline puts two spaces there and other jobs one. Programs indent by even numbers.
  const spaces = skipSpaces(bytes, end) - end;
  return Math.min(line.end, end + (spaces % 2 === 0 ? 2 : 1));
}

/** `2025-03-11T09:24:08.123456Z 01O `: the stream's number, O or E, and `+` on a line's rest. */
function scanGitLab({ bytes, stamp }: Line, at: number): number {
  const mark = at + GITLAB_STAMP;
  if (bytes[mark - 1] !== SPACE || twoDigits(bytes, mark) < 0) return -1;
  if (bytes[mark + 2] !== LETTER_O && bytes[mark + 2] !== LETTER_E) return -1;
  if (bytes[mark + 3] !== SPACE && bytes[mark + 3] !== PLUS) return -1;
  return stamp.iso(bytes, at) === mark - 1 ? mark + 4 : -1;
}

/** `web-1  | `, from `docker compose logs`. */
function scanComposeLabel(line: Line, at: number): number {
  const { bytes } = line;
  if (!isLowerCase(bytes[at])) return at;
  const space = find(bytes, SPACE, at, Math.min(line.end, at + LONGEST_SERVICE));
  if (space < 0 || !isDigit(bytes[space - 1])) return at;
  const bar = skipSpaces(bytes, space);
  const end = bytes[bar] === BAR ? line.afterField(bar + 1) : -1;
  return end >= 0 && COMPOSE_SERVICE.test(line.name(at, space)) ? end : at;
}

function looksLikeActions(bytes: Buffer, at: number): boolean {
  return isDigit(bytes[at]) && bytes[at + ACTIONS_STAMP - 1] === 0x5a && bytes[at + 19] === 0x2e;
}

function scanLabel(line: Line, at: number, isAfterTime: boolean): number {
  const close = closingBracket(line, at);
  if (close < 0 || line.bytes[at + 1] === SPACE) return at;
  const label = line.name(at + 1, close);
  if (label.startsWith('pod/') || !JOB_LABEL.test(label) || NOT_A_JOB.test(label)) return at;
  return isAfterTime || label.includes('-') ? line.afterField(close + 1) : at;
}

/** `[pod/<pod>/<container>] ` */
function scanPod(line: Line, at: number): number {
  const start = at + '[pod/'.length;
  const close = closingBracket(line, at);
  const slash = find(line.bytes, SLASH, start, close);
  if (slash <= start) return at;
  line.pod = line.name(start, slash);
  line.container = line.name(slash + 1, close);
  return line.afterField(close + 1);
}

function closingBracket(line: Line, at: number): number {
  const close = find(line.bytes, CLOSE_BRACKET, at, Math.min(line.end, at + LONGEST_LABEL));
  return close > at + 1 && line.afterField(close + 1) >= 0 ? close : -1;
}
