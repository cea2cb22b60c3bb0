import type { TestResult } from '../../model/tests';

/** A test's complaint that a unit did not fail, or not in the way that it wanted. */
export interface Expectation {
  line: string;
  /** The units that the complaint may be about, likeliest first. */
  units: string[];
  /** The state in which the test found the unit, if it says. */
  state: string | null;
  waitSec: number | null;
}

const LONGEST_LINE = 600;
const WANTED_FAILURE = [
  /\bof failing starts\b/i,
  /\b(?:not|never|n't) (?:\w+ ){0,2}(?:reach|enter|terminate|end|go|went|become|became|hit|trip)\w* (?:\S+ ){0,2}['"`]?(?:failed|start[- ]limit)/i,
  /\b(?:expect|want|should|wait)\w*:? (?:\S+ ){0,5}(?:\w+=)?['"`]?(?:start-limit-hit|to fail\b|to (?:be|reach|enter|become) ['"`]?failed|to (?:crash-?)?loop|ActiveState=failed)/i,
  /\b(?:expected|want(?:ed)?):? ['"`]?failed['"`]?(?:[,;.)]|\s*$| (?:but|within|after)\b)/i,
  /\b(?:no|missing|not (?:find|see|contain)) (?:\S+ ){0,2}['"`]?Start request repeated/i,
];
const SUBJECT =
  /(?<![\w@.-])([\w@.-]+) (?:is|was|still|stayed|remained|did not|didn't|never|to (?:fail|be|reach|enter|become|loop))\b/g;
const FULL_NAME = /(?<![\w@.-])[\w@.-]+\.service\b/g;
const STATE =
  /(?:\b(?:is|was|still|stayed|remained|got):? |state[=:] ?)['"`]?(active|activating|deactivating|inactive|failed)\b/i;
const WAIT = /\b(?:after|within|in|for) (\d+) ?(s|sec|seconds|m|min|minutes)\b/i;
/** A script that the failure quotes holds every complaint that it could have made. */
const QUOTED_SCRIPT = /\$[\w{(]|^\s*#/;

export function expectationOf({ failure }: TestResult): Expectation | null {
  const lines = (failure ?? '').split(/\n|\\n/).map((line) => line.slice(0, LONGEST_LINE));
  const line = lines.find(
    (text) => WANTED_FAILURE.some((pattern) => pattern.test(text)) && !QUOTED_SCRIPT.test(text),
  );
  if (line === undefined) return null;
  const subjects = [...line.matchAll(SUBJECT)].map(([, name = '']) =>
    name.endsWith('.service') ? name : `${name.toLowerCase()}.service`,
  );
  const elsewhere = new Set(lines.flatMap((text) => text.match(FULL_NAME) ?? []));
  const [, amount, unit = ''] = WAIT.exec(line) ?? [];
  return {
    line: line.trim(),
    units: [
      ...new Set([
        ...(line.match(FULL_NAME) ?? []),
        ...subjects,
        ...(elsewhere.size === 1 ? elsewhere : []),
      ]),
    ],
    state: STATE.exec(line)?.[1]?.toLowerCase() ?? null,
    waitSec: amount ? Number(amount) * (/^m/i.test(unit) ? 60 : 1) : null,
  };
}
