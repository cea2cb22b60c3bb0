import type { Span } from './mask';
import {
  isObjectName,
  isSecretValue,
  looksGenerated,
  NAME_CLUE,
  rateName,
  type Sensitivity,
} from './sensitive-names';
import { valueAt, type Value } from './value-ends';

const clues = new RegExp(NAME_CLUE);
const MAX_NAME = 100;
const LONG_VALUE = 2000;
const CONTEXT = 80;
const NAME_END = /[\w.-]{0,100}/y;
const NAME_CHARACTER = /[\w.-]/;

const QUOTE = String.raw`(?:\\{0,7}["']|&quot;|&#34;)`;
const GAP = String.raw`(?:\s|\\{1,4}[nr]){0,60}`;
/** A field that may stand between a name and its `value`, as in a template's parameter. */
const BETWEEN = String.raw`(?:${QUOTE}?(?:type|description|displayName|required)${QUOTE}?: ?(?:${QUOTE}[^"'\\\n]{0,200}${QUOTE},?|\w[^\\\n]{0,200}(?=\n|\\{1,4}n))${GAP}){0,3}`;
const VALUE_FIELD = String.raw`${GAP}${BETWEEN}${QUOTE}?(?:value|defaultValue)${QUOTE}?(?:=|: ?)`;
/** What joins a name to its value. The first that fits decides. */
const LINK = new RegExp(
  [
    // The name is itself a value, as in a container's `env` or an XML property.
    String.raw`(?<entry>${QUOTE}?,?${VALUE_FIELD})`,
    String.raw`(?<wrapped>${QUOTE}?:(?: ?\{)?${VALUE_FIELD})`,
    String.raw`(?<element>(?:<\/(?:key|name)>${GAP}<\w{1,10}|${QUOTE}|(?: [\w:]{1,40}=${QUOTE}[^"'<>]{0,100}["']){0,4})>(?:<!\[CDATA\[)?(?=[^<]{1,4000}<\/))`,
    String.raw`(?<equals>${QUOTE}?\]?(?:[ \t]{1,40}(?:[=-]>|[:?]?=)[ \t]{1,40}|=>|[ \t]?=(?!=)|%3D))`,
    String.raw`(?<member>${QUOTE}[ \t]{0,3}:${GAP})`,
    String.raw`(?<colon> ?:[ \t]{1,60}(?:(?:!!str|!!binary|&\w{1,40}) )?|:(?=\r?\n|\\{1,4}n))`,
    String.raw`(?<field>:(?![:/]))`,
    String.raw`(?<item>${QUOTE},${GAP}(?=${QUOTE})|['"]?(?:\r?\n|\\{1,4}n) {0,40}- |, ?(?=[^\s,]{1,500}[,\]]))`,
    String.raw`(?<escapedElement>(?:&gt;|\\u003e)(?=[^\s&\\]{1,500}(?:&lt;|\\u003c)\/))`,
    String.raw`(?<cell> {1,40}\| {1,40}(?=\S{1,200} {1,40}\|))`,
    String.raw`(?<space>(?: (?:is|was)(?: set to)?:?| set to)?(?:[ \t]|\\{1,4}t){1,40})`,
  ].join('|'),
  'iy',
);

/** A variable whose keys are in another order, and a Python assertion. */
const VALUE_THEN_NAME = new RegExp(
  String.raw`((?:\{${GAP}|- )${QUOTE}?value${QUOTE}?: ?${QUOTE}?|assert ')([^"'\n\\]{1,500}?)(?:${QUOTE}?,?${GAP}${QUOTE}?name${QUOTE}?: ?${QUOTE}?|' == )([\w.-]{1,100})`,
  'g',
);
/** What a journal, a CI system or a container runtime puts before each line. */
const LINE_PREFIX =
  /^.{0,80}?\d\d:\d\d:\d\d[\d.,:+Z-]{0,20}\]? (?:\S{1,253} [\w./-]{1,64}\[\d+\]: |std(?:out|err) [FP] | *\d+ \S{1,100}:\d+\] )?/gm;

/** The start of a line, also behind a time or another prefix, or inside a JSON string. */
const OPENS_LINE = /(?:^|\n|\\n|\t| {2}|[\]|>] |\]: |\d\dZ? |"log":")[ -]*$/;
/** `Pod "get-token": Phase=Pending` is no member of an object. */
const OPENS_MEMBER = /(?:^|[{,\n]|\\n| {2})\s*(?:\\*["']|&[#\w]+;)$/;
const NAMES_AN_OBJECT =
  /(?:\/|\b(?:pod|container|volume|secret|job|deployment|service|account|map|claim|step|namespace|(?:cluster)?operator) )$/i;
const COMPLAINT =
  /\b(?:fail|err|unable|cannot|can't|could|invalid|missing|unexpected|unknown|wrong|bad|no\b)[^:;,\n]*$/i;
/** How an error message opens. */
const ERROR_WORD =
  /^(?:[a-z]+(?:ed|ing)|not?|an?|the|is|does|must|can(?:not|'t)?|unable|error|eof|timeout|forbidden|invalid|unknown|unexpected|empty|permission|context|connection|ok|(?:Not|Un)[A-Za-z]+|[A-Za-z]+(?:Error|Exception)|[45]\d\d|\w+=(?:True|False))\.?$/i;
/** Outside a complaint, a longer word is no "expired" or "missing". */
const LONGEST_STATE = 12;

interface Assignment {
  name: string;
  sensitivity: Sensitivity;
  link: string;
  before: string;
  value: Value;
}

/** Finds the values of `password=…`, `"token": "…"`, `--client-secret …` and the like. */
export function findNamedValues(text: string): Span[] {
  const spans = findAssignments(text);
  if (!text.includes('\n')) return spans;
  // A value may stand below its name, with a prefix on each line.
  const cuts: { at: number; total: number }[] = [];
  const bare = text.replace(LINE_PREFIX, (prefix, at: number) => {
    const total = cuts.at(-1)?.total ?? 0;
    cuts.push({ at: at - total, total: total + prefix.length });
    return '';
  });
  if (cuts.length === 0) return spans;
  // Spans come nearly in order, so each search goes on from the last.
  let passed = 0;
  const restore = (index: number): number => {
    while (passed > 0 && cuts[passed - 1]!.at > index) passed--;
    while (passed < cuts.length && cuts[passed]!.at <= index) passed++;
    return index + (cuts[passed - 1]?.total ?? 0);
  };
  return spans.concat(
    findAssignments(bare).map((span) => ({
      ...span,
      start: restore(span.start),
      end: restore(span.end),
    })),
  );
}

function findAssignments(text: string): Span[] {
  const spans = /[{-]\s*\\*["']?value|' == /.test(text) ? findValuesBeforeNames(text) : [];
  clues.lastIndex = 0;
  for (let clue; (clue = clues.exec(text));) {
    NAME_END.lastIndex = clue.index;
    const end = clue.index + NAME_END.exec(text)![0].length;
    clues.lastIndex = end;
    let start = clue.index;
    while (start > 0 && end - start < MAX_NAME && NAME_CHARACTER.test(text[start - 1]!)) start--;
    if (text[start - 1] === '\\')
      start += /^(?:u00\w\w|[nt]|)/.exec(text.slice(start, end))![0].length;
    const name = text.slice(start, end);
    const sensitivity = rateName(name);
    LINK.lastIndex = end;
    const links = sensitivity && LINK.exec(text)?.groups;
    if (!links) continue;
    const valueStart = LINK.lastIndex;

    const link = Object.keys(links).find((key) => links[key] !== undefined)!;
    const before = text.slice(Math.max(0, start - CONTEXT), start);
    const isSetting = link === 'colon' || link === 'entry' || links.equals?.endsWith(' ');
    const value = valueAt(text, valueStart, {
      link,
      toLineEnd: Boolean(isSetting && OPENS_LINE.test(before.replace(/name: "?$/, ''))),
      indent: /[ -]*$/.exec(before)![0].length,
    });
    if (!value) continue;
    // A short value that is no secret may hold a pair of its own. A long one is not read twice.
    if (value.text.length > LONG_VALUE)
      clues.lastIndex = value.start + value.text.length - LONG_VALUE;
    if (!isSecretValue(sensitivity, value.text)) continue;
    if (!isAssigned({ name, sensitivity, link, before, value })) continue;
    const quote = link === 'member' && !value.isDelimited ? /^\\*"/.exec(links.member!)?.[0] : '';
    spans.push({ start: value.start, end: value.start + value.text.length, quote });
    clues.lastIndex = value.start + value.text.length;
  }
  return spans;
}

function findValuesBeforeNames(text: string): Span[] {
  return [...text.matchAll(VALUE_THEN_NAME)].flatMap(
    ({ 1: lead = '', 2: value = '', 3: name = '', index }) => {
      const sensitivity = rateName(name);
      const start = index + lead.length;
      return sensitivity && isSecretValue(sensitivity, value)
        ? { start, end: start + value.length }
        : [];
    },
  );
}

/** Tells `password: hunter2` from `failed to read password: permission denied`. */
function isAssigned(assignment: Assignment): boolean {
  const { name, sensitivity, link, before, value } = assignment;
  const isFlag = /^--?[a-z]/i.test(name) && /(?:^|[\s"'[])$/.test(before);
  // A count of passed tests, a Go test's verdict, a taint.
  if (/^-*pass$/i.test(name) && /^\d{1,5}$|^Test/.test(value.text)) return false;
  switch (link) {
    case 'element':
      return /<(?:\w+:)?$|(?:key|name)(?:=\\*["']|>)$/i.test(before);
    case 'escapedElement':
    case 'wrapped':
      return true;
    case 'entry':
      return /(?:name|key)\W{1,12}$/i.test(before);
    case 'member':
      // In `Get "https://a/token": EOF` the quotes hold more than a name.
      if (!value.isDelimited && !OPENS_MEMBER.test(before)) return false;
      return /(?:["';])[\w./ -]*$/.test(before) && !isNameOfSomething(assignment);
    case 'equals':
      return !isNameOfSomething(assignment);
    case 'item':
      // `--user, --password, and more` is a sentence.
      if (isFlag)
        return (
          !value.text.startsWith('-') &&
          (value.isDelimited || value.endsLine || /\[|- $/.test(before))
        );
      return /\(\\*["']$/.test(before) && sensitivity.holds === 'credential';
    case 'field':
      if (/[/:]$/.test(before) || isNameOfSomething(assignment)) return false;
      // In `vault-token:8200` and `get-token:v1.2` the name is a host's or an image's.
      return (
        value.isDelimited || !(name.includes('-') && /^(?:v?\d[\d.]*\b|latest)/.test(value.text))
      );
    case 'cell':
      return /\| +$/.test(before) && looksGenerated(value.text);
    case 'colon':
      return isAssignedByColon(assignment);
    default:
      return isFlag ? !value.text.startsWith('-') : isAssignedBySpace(assignment);
  }
}

/** `token-refresher=ready` and `example.com/secret-hash=…` are labels and pods. */
function isNameOfSomething({ name, sensitivity, before, value }: Assignment): boolean {
  if (!sensitivity.hasSuffix || name.startsWith('-')) return false;
  return before.endsWith('/') || (name.includes('-') && !looksGenerated(value.text));
}

function isAssignedByColon(assignment: Assignment): boolean {
  const { name, sensitivity, before, value } = assignment;
  if (/^(?:PASS|Test[A-Z_].*)$/.test(name) || isNameOfSomething(assignment)) return false;
  if (name.includes('-') && NAMES_AN_OBJECT.test(before)) return false;
  const opensLine = OPENS_LINE.test(before) || /[{,] ?$/.test(before);
  // In `failed with -H "token: …"` the complaint is about the whole quotation.
  const isComplaint = COMPLAINT.test(before) && !/(?:\b(?:with|using) |["'(])$/.test(before);
  const [word = '', ...more] = value.text.split(' ', 2);
  // `failed to get secret: db-login`, `secret/db-password: not found`.
  const mayNameOne = sensitivity.holds === 'secret' && (!opensLine || name === 'Secret');
  if (mayNameOne && isObjectName(value.text) && !/^\w{14,}$/.test(value.text)) return false;
  if (value.isDelimited) return opensLine || !isComplaint || !value.text.includes(' ');
  if (word.endsWith(':')) return false;
  const mayBeError =
    more.length > 0 || (!opensLine && (isComplaint || word.length <= LONGEST_STATE));
  if (mayBeError && ERROR_WORD.test(word)) return false;
  if (opensLine) return !sensitivity.hasSuffix || more.length === 0;
  if (looksGenerated(word)) return true;
  if (sensitivity.hasSuffix && !/^[A-Z\d_]+$/.test(name)) return false;
  if (!isComplaint && !before.endsWith('/')) return word.length >= 4;
  return value.endsLine && /^[A-Za-z]{6,}$/.test(word);
}

function isAssignedBySpace({ name, sensitivity, before, value }: Assignment): boolean {
  if (sensitivity.holds !== 'credential') return false;
  const isVariable = /^[A-Z\d]*_[A-Z\d_]+$/.test(name);
  // A .netrc, a Dockerfile, `aws configure set`, a Go struct printed without its fields' names.
  if (/\b(?:login \S+\s+|ENV |setenv |(?:config|configure) set )$/.test(before)) return true;
  if (isVariable && (before.endsWith('{') || (OPENS_LINE.test(before) && value.endsLine))) {
    return !ERROR_WORD.test(value.text);
  }
  if (/^(?:requirepass|masterauth)$/.test(name))
    return !ERROR_WORD.test(value.text) || value.endsLine;
  if (sensitivity.hasSuffix || /(?:\bkey |\/)$/.test(before)) return false;
  if (value.isDelimited && /pass(?:word|wd|phrase)$/i.test(name)) return true;
  return !/[=:(]./.test(value.text.replace(/=+$/, '')) && looksGenerated(value.text);
}
