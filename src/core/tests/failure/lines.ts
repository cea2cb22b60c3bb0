import { stripAnsi } from '../../formats/documents';
import type { Instant } from '../../model/records';
import type { FailureKind } from '../../model/tests';

/** A line of a failure or a log, and where its file has it. */
export interface TextLine {
  text: string;
  line: number;
  time?: Instant | null;
  /** From a log header that was already taken off. */
  level?: string;
}

/** A line that is not blank, without indentation or its logger's header. */
export interface BareLine extends TextLine {
  indent: number;
  followsBlank: boolean;
  /** Opens a call of Go's `t.Log` or `t.Error`, which look alike. */
  opensEntry: boolean;
  /** The file and line of that call. */
  site?: string;
}

/** What a failure says, before it is cut to size. */
export interface Quote {
  /** The line that the reason opens. */
  at: BareLine;
  /** The reason, in reading order. */
  parts: string[];
  /** Further lines of the same statement. */
  more?: BareLine[];
  kind?: FailureKind;
  time?: Instant | null;
}

/** Reads the failure that starts at `index`, if one does. */
export type FailureReader = (lines: BareLine[], index: number) => Quote | null;

const MAX_LINE_LENGTH = 20_000;
/** Go 1.14 put the test's name first. */
const GO_ENTRY = /^(?:(?:Test|kuttl)\S{0,300}: )?[\w.-]{1,100}\.go:\d+:(?: +[\b]*|$)/;
const KLOG = /^([IWEF])\d{4} \d\d:\d\d:\d\d\.\d+ +(?:\d+ )?\S{1,200}\] ?/;
const KLOG_LEVELS: Record<string, string> = { I: 'info', W: 'warning', E: 'error', F: 'fatal' };
/** The scripts of Kubernetes and its subprojects. */
const KUBE_STATUS = /^(\+\+\+|!!!) \[\d{4} \d\d:\d\d:\d\d\] /;
const KUBE_LEVELS: Record<string, string> = { '+++': 'info', '!!!': 'error' };
/** `set -x` with a `PS4` that names the script's line or function. */
const CUSTOM_TRACE =
  /^(\++)(?: ?(?:\([^()\s]{1,200}:\d+\)|[\w:-]{1,80}\(\)|\S{1,200}\.\w+:\d+):)+ /;
const STAMPS = [
  /^\[\d+\.\d+s\] ?/,
  /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d\.\d+: /,
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:?\s+(?![+-]\d{4} )/,
];
/** Packer's builder, BuildKit's step and clock, and the frames that Terraform and others draw around an error. */
const MARGIN =
  /^(?:stderr: (?=\S)|(?:==> )?(?:azure-arm|amazon-ebs|googlecompute|qemu)[\w.-]*: |#\d+ \d+\.\d+ |\d+\.\d{2,3} (?=\D)|[│╷╵] ?)/;
/** Tools that put a mark before every line of one error. */
const ERROR_MARGIN = /^(?:npm (?:ERR!|error)|\[ERROR\])(?: +|$)/;
/** curl ends its meter with no line break, so its error runs on from it. */
const CURL_METER = /^[\d\s.:kMG-]{40,}(?=curl: )/;
const CI_MARK = /^(?:##\[(error|warning)\]|::(error|warning)(?: [^:]{0,300})?::)/;

export function bareLines(lines: readonly TextLine[]): BareLine[] {
  const bare: BareLine[] = [];
  let wasBlank = false;
  for (const source of lines) {
    const whole = stripAnsi(source.text.slice(0, MAX_LINE_LENGTH)).trimEnd();
    // The store keeps no blank lines, so a gap in the numbers stands for one.
    const followsBlank = wasBlank || source.line > (bare.at(-1)?.line ?? Infinity) + 1;
    wasBlank = whole === '';
    if (wasBlank) continue;
    const trimmed = whole.trimStart();
    // The compiler's errors look the same, but are not indented.
    const isCompiler = whole === trimmed && /^# \S+(?: \[\S+\])?$/.test(bare.at(-1)?.text ?? '');
    let text = isCompiler ? trimmed : trimmed.replace(GO_ENTRY, '');
    const opensEntry = text !== trimmed;
    const site = opensEntry ? trimmed.slice(0, trimmed.length - text.length).trim() : undefined;
    for (const stamp of STAMPS) text = text.replace(stamp, '');
    // All that is inside a frame belongs to its first line.
    const isFramed = /^│(?! (?:Error|Warning): )/.test(text);
    text = text.replace(CURL_METER, '').replace(MARGIN, '').replace(CUSTOM_TRACE, '$1 ');
    const status = KUBE_STATUS.exec(text)?.[1];
    const mark = CI_MARK.exec(text);
    const level =
      KLOG_LEVELS[KLOG.exec(text)?.[1] ?? ''] ??
      KUBE_LEVELS[status ?? ''] ??
      mark?.[1] ??
      mark?.[2] ??
      (ERROR_MARGIN.test(text) ? 'error' : source.level);
    for (const header of [KLOG, KUBE_STATUS, CI_MARK, ERROR_MARGIN])
      text = text.replace(header, '');
    text = text.trimStart();
    const indent = whole.length - trimmed.length + Number(isFramed);
    bare.push({ ...source, text, level, indent, followsBlank, opensEntry, site });
  }
  return bare;
}

const MAX_BLOCK_LINES = 3000;

/** The line at `index` and those after it, up to the first that `ends` the block. */
export function blockAt(
  lines: BareLine[],
  index: number,
  ends: (line: BareLine) => boolean,
): BareLine[] {
  const limit = Math.min(lines.length, index + MAX_BLOCK_LINES);
  let end = index + 1;
  while (end < limit && !ends(lines[end]!)) end++;
  return lines.slice(index, end);
}

/** The line at `index` and those indented under it. */
export function indentedBlockAt(lines: BareLine[], index: number): BareLine[] {
  const { indent } = lines[index]!;
  return blockAt(lines, index, (line) => line.indent <= indent);
}

/** The block, less the label that opens its first line. */
export function withoutLabel([first, ...rest]: BareLine[], label: RegExp): BareLine[] {
  if (!first) return [];
  const [said] = bareLines([{ ...first, text: first.text.replace(label, '') }]);
  return said ? [{ ...said, indent: first.indent }, ...rest] : rest;
}
