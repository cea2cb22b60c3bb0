import { listAt, numberAt, stringAt, valueAt } from '../../../model/collections';
import type { Format, FormatInput, Sink } from '../../format';
import { type Item, tryParseItem } from '../syntax';
import { JsonSplitter } from '../syntax/json-splitter';
import { readOpening } from '../syntax/opening';
import { JsonLines, OutputAllowance, type Passage, passageOnLine } from './passages';
import {
  type Outcome,
  parseStamp,
  type ReportedCase,
  type ReportedSuite,
  suiteDocuments,
} from './suite';

const OPENING = /^\s*\[\s*\{\s*"SuitePath": ?"/;
const SUITE_KEY = '"SuiteDescription"';
const SUITE_NAME = /^"SuiteDescription": ?("(?:[^"\\]|\\.)*")/;
const OUTCOMES: Partial<Record<string, Outcome>> = {
  passed: 'passed',
  skipped: 'skipped',
  pending: 'skipped',
};

const stringsIn = (values: unknown[]): string[] =>
  values.flat().filter((value) => typeof value === 'string');

/** Spelt as in Ginkgo's JUnit, less its `[It]`. */
function specName(spec: unknown): string {
  const type = stringAt(spec, 'LeafNodeType');
  const labels = new Set(
    stringsIn([...listAt(spec, 'ContainerHierarchyLabels'), ...listAt(spec, 'LeafNodeLabels')]),
  );
  return [
    type === 'It' ? '' : `[${type}]`,
    ...stringsIn(listAt(spec, 'ContainerHierarchyTexts')),
    stringAt(spec, 'LeafNodeText'),
    labels.size > 0 ? `[${[...labels].join(', ')}]` : '',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Spelt as on Ginkgo's console, so that one reader serves both. */
function describeFailure(state: string, failure: unknown, line: number): Passage[] {
  const location = valueAt(failure, 'Location');
  const place = [stringAt(location, 'FileName'), numberAt(location, 'LineNumber')].join(':');
  const lines = [
    `[${state.toUpperCase()}] ${stringAt(failure, 'Message') ?? ''}`,
    `In [${stringAt(failure, 'FailureNodeType') ?? 'It'}] at: ${place}`,
    stringAt(failure, 'ForwardedPanic'),
    state === 'panicked' ? stringAt(location, 'FullStackTrace') : '',
  ];
  return passageOnLine(line, lines.filter(Boolean).join('\n'));
}

function toCase(spec: unknown, item: Item, allowance: OutputAllowance): ReportedCase {
  const state = stringAt(spec, 'State') ?? '';
  const outcome = OUTCOMES[state] ?? 'failed';
  const lineOfKeys = (...keys: string[]): number => {
    const lines = new JsonLines(item.text, item.line);
    return keys.map((key) => lines.advanceTo(`"${key}"`)).at(-1)!;
  };
  const earlierTry = valueAt(listAt(spec, 'AdditionalFailures')[0], 'Failure');
  const own = valueAt(spec, 'Failure');
  const inner = valueAt(own, 'AdditionalFailure', 'Failure');
  const failure =
    outcome === 'failed'
      ? [
          ...describeFailure(
            state,
            own,
            lineOfKeys('Failure', state === 'panicked' ? 'ForwardedPanic' : 'Message'),
          ),
          ...(inner
            ? describeFailure('failed', inner, lineOfKeys('AdditionalFailure', 'Message'))
            : []),
        ]
      : outcome === 'passed' && earlierTry
        ? describeFailure('failed', earlierTry, lineOfKeys('AdditionalFailures', 'Message'))
        : undefined;
  const steps = listAt(spec, 'SpecEvents')
    .filter((event) => stringAt(event, 'SpecEventType') === 'By')
    .map((event) => `STEP: ${stringAt(event, 'Message')}`);
  const output = [
    ...passageOnLine(item.line, steps.join('\n')),
    ...['CapturedGinkgoWriterOutput', 'CapturedStdOutErr'].flatMap((key) =>
      passageOnLine(lineOfKeys(key), stringAt(spec, key)),
    ),
  ];
  const file = stringAt(spec, 'LeafNodeLocation', 'FileName');
  return {
    line: item.line,
    name: specName(spec),
    outcome,
    failure: failure && allowance.keep(failure, true),
    output: allowance.keep(output, failure !== undefined),
    durationSec: (numberAt(spec, 'RunTime') ?? 0) / 1e9,
    start: parseStamp(stringAt(spec, 'StartTime')),
    end: parseStamp(stringAt(spec, 'EndTime')),
    failedAt: parseStamp(
      stringAt(outcome === 'failed' ? own : earlierTry, 'TimelineLocation', 'Time'),
    ),
    definedAt: file
      ? { file, line: numberAt(spec, 'LeafNodeLocation', 'LineNumber') ?? 1 }
      : undefined,
  };
}

/** A suite that ran no spec, as when it does not compile. */
function toFailedSuite(suite: unknown, item: Item): ReportedCase[] {
  if (valueAt(suite, 'SuiteSucceeded') !== false) return [];
  const line = new JsonLines(item.text, item.line).advanceTo('"SpecialSuiteFailureReasons"');
  const failure = passageOnLine(
    line,
    stringsIn(listAt(suite, 'SpecialSuiteFailureReasons')).join('\n'),
  );
  const name = stringAt(suite, 'SuiteDescription') || stringAt(suite, 'SuitePath') || '';
  return [{ line: item.line, name, outcome: 'failed', failure }];
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const suites: ReportedSuite[] = [];
  const allowance = new OutputAllowance();
  const item = (item: Item): void => {
    const data = tryParseItem(item);
    if (!data) return sink.skipLine(item.line, 'a spec is not valid JSON');
    const cases = stringAt(data, 'State')
      ? [toCase(data, item, allowance)]
      : toFailedSuite(data, item);
    suites.at(-1)?.cases.push(...cases);
    sink.countItems(cases.length);
  };
  const splitter = new JsonSplitter(
    { item, lost: (line, cause) => sink.skipLine(line, cause) },
    'SpecReports',
  );
  try {
    for await (const { bytes, offset } of input.lines()) {
      // Without the opening bracket each suite stands alone, and its specs are its items.
      const bracket =
        suites.length === 0 ? bytes.lastIndexOf('[', bytes.indexOf('"SuitePath"')) : -1;
      if (bracket > 0) splitter.write(bytes.subarray(0, bracket), offset);
      let from = bracket + 1;
      for (let at = bytes.indexOf(SUITE_KEY); at >= 0; at = bytes.indexOf(SUITE_KEY, at + 1)) {
        splitter.write(bytes.subarray(from, at), offset + from);
        from = at;
        const name = tryParseItem({
          syntax: 'json',
          text: SUITE_NAME.exec(bytes.toString('utf8', at, at + 2000))?.[1] ?? '',
        });
        suites.push({ name: typeof name === 'string' ? name : null, cases: [] });
      }
      splitter.write(bytes.subarray(from), offset + from);
    }
  } finally {
    splitter.end();
    for (const suite of suites)
      if (suite.cases[0]) sink.document(suiteDocuments, suite.cases[0].line, suite);
  }
}

/** What `ginkgo --json-report` writes. */
export const ginkgoJsonFormat: Format = {
  name: 'ginkgo',
  recognises: (head) => OPENING.test(readOpening(head)?.text ?? ''),
  read,
};
