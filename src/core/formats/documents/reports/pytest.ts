import { listAt, numberAt, stringAt, sum, valueAt } from '../../../model/collections';
import type { Format } from '../../format';
import { parseItem, readItems } from '../syntax';
import { readOpening } from '../syntax/opening';
import { JsonLines, OutputAllowance, passageOnLine } from './passages';
import { type ReportedCase, suiteDocuments } from './suite';

const STAGES = ['setup', 'call', 'teardown'];
const OPENING = /^\s*\{\s*"created": ?[\d.]+,\s*"duration": ?[\d.e-]+,\s*"exitcode"/;

/** Spells `dir/file.py::Class::test[a::b]` as pytest's JUnit does. */
export function splitPytestId(id: string): { name: string; classname: string } {
  const bracket = id.includes('[') ? id.indexOf('[') : id.length;
  const [file = '', ...names] = id.slice(0, bracket).split('::');
  const name = (names.pop() ?? file) + id.slice(bracket);
  return { name, classname: [file.replace(/\.py$/, '').replaceAll('/', '.'), ...names].join('.') };
}

function toCase(data: unknown, lines: JsonLines, allowance: OutputAllowance): ReportedCase {
  const id = stringAt(data, 'nodeid') ?? '';
  const line = lines.advanceTo('"nodeid"');
  const outcome = stringAt(data, 'outcome') ?? '';
  const failed = outcome === 'failed' || outcome === 'error';
  const stages = STAGES.map((stage) => valueAt(data, stage));
  const failure = stages.flatMap((stage) => {
    const text = stringAt(stage, 'longrepr');
    return text ? passageOnLine(lines.advanceTo('"longrepr"'), text) : [];
  });
  const printed = stages.flatMap((stage) => [
    stringAt(stage, 'stdout'),
    stringAt(stage, 'stderr'),
    ...listAt(stage, 'log').map((record) => stringAt(record, 'msg')),
  ]);
  const definedLine = numberAt(data, 'lineno');
  return {
    ...splitPytestId(id),
    line,
    outcome: failed ? 'failed' : outcome.endsWith('passed') ? 'passed' : 'skipped',
    failure: failed ? allowance.keep(failure, true) : undefined,
    output: allowance.keep(passageOnLine(line, printed.filter(Boolean).join('\n')), failed),
    durationSec: sum(stages.map((stage) => numberAt(stage, 'duration') ?? 0)),
    definedAt:
      definedLine === undefined ? undefined : { file: id.split('::')[0]!, line: definedLine + 1 },
  };
}

/** What the pytest-json-report plugin writes. */
export const pytestFormat: Format = {
  name: 'pytest',
  recognises: (head) => OPENING.test(readOpening(head)?.text ?? ''),
  read: (input, sink) =>
    readItems(input, 'json', sink, (item) => {
      const report = parseItem(item);
      const [lines, allowance] = [new JsonLines(item.text, item.line), new OutputAllowance()];
      lines.advanceTo('"tests":');
      const cases = listAt(report, 'tests').map((test) => toCase(test, lines, allowance));
      const durationSec = numberAt(report, 'duration') ?? 0;
      // `created` is when the session ended.
      const start = { time: ((numberAt(report, 'created') ?? 0) - durationSec) * 1000, flags: 0 };
      sink.document(suiteDocuments, item.line, { name: 'pytest', start, durationSec, cases });
      sink.countItems(cases.length);
    }),
};
