import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { uniqueBy } from '../model/collections';
import { UNEXPLAINED_RULE, type Evidence, type Finding, type Json } from '../model/findings';
import { mapText } from '../model/map-text';
import type { Triage } from '../model/run';
import type { TestResult } from '../model/tests';
import type { Anonymize } from './anonymize';
import { cutNotice, displayName, reasonText } from './answer';
import { sarifLog, type SarifPlace, type SarifResult, type SarifRule } from './sarif-log';

/** Where the paths of a log start on this machine. */
export interface SarifFolders {
  /** The run, or the folder that holds it if it is one file. */
  run: string;
  source: string | undefined;
}

const CUT_RULE = 'cut-download';
const MAX_TESTS = 20;
const MAX_EVIDENCE = 20;
const COMPRESSED = /\.(?:gz|xz|zst|bz2)$/;

/** Findings as SARIF: located in the source where that is known, else in the run. */
export function triageSarif(triage: Triage, folders: SarifFolders, anonymize: Anonymize): object {
  const writer = new ResultWriter(triage, folders, anonymize);
  const cut = cutNotice(triage);
  const results = [
    ...(cut ? [writer.cutResult(cut)] : []),
    ...triage.findings.map((finding) => writer.result(finding)),
  ];
  // A home folder names its user. Whoever opens the log is then asked where the run is.
  const runUri = pathToFileURL(folders.run + path.sep).href;
  return sarifLog(uniqueBy(results, ({ rule }) => rule).map(describeRule), results, {
    runUri: anonymize(folders.run) === folders.run ? runUri : undefined,
    properties: { outcome: triage.verdict.outcome },
  });
}

function describeRule({ rule }: SarifResult): SarifRule {
  const summary =
    rule === UNEXPLAINED_RULE
      ? 'Failed test or step'
      : rule[0]!.toUpperCase() + rule.slice(1).replaceAll('-', ' ').replace(/^pi\b/, 'PI');
  const help = `${summary}, found in the artifacts of a CI job. The related locations are the lines that show it, and "inquest triage --all" tells the rest.`;
  return { id: rule, summary, help };
}

class ResultWriter {
  private readonly tests: Map<string, TestResult>;

  constructor(
    private readonly triage: Triage,
    private readonly folders: SarifFolders,
    private readonly anonymize: Anonymize,
  ) {
    this.tests = new Map(triage.tests.map((test) => [test.id, test]));
  }

  cutResult(notice: string): SarifResult {
    const file = this.triage.verdict.cutFiles[0]!;
    const locations = this.orAnywhere(this.inRun({ file, line: 1, label: 'Cut short' }));
    const message = this.message(notice);
    return { rule: CUT_RULE, severity: 'warning', message, locations, fingerprint: CUT_RULE };
  }

  result(finding: Finding): SarifResult {
    const { confidence, nextSteps, unknowns, alternative, facts } = finding;
    const tests = finding.explains.slice(0, MAX_TESTS).flatMap((id) => this.tests.get(id) ?? []);
    const reasons = tests.map((test): Evidence => {
      const { file, line } = test.reason ?? test;
      return { file, line, label: displayName(test), excerpt: reasonText(test) };
    });
    const lines = [...reasons, ...finding.evidence.slice(0, MAX_EVIDENCE)];
    const places = [
      ...finding.sources.map((mark) => ({ ...mark, message: this.message(mark.message) })),
      ...uniqueBy(lines, ({ file, line }) => `${file}:${line}`).flatMap((each) => this.inRun(each)),
    ];
    return {
      rule: finding.rule,
      severity: finding.severity,
      message: this.message(wording(finding, tests[0]).join('\n')),
      locations: this.orAnywhere(places.slice(0, 1)),
      related: places.slice(1),
      fingerprint: finding.signature,
      fixes: finding.sources.flatMap(({ fix, ...place }) =>
        fix ? { title: fix.title, replacements: [{ ...place, newText: fix.newText }] } : [],
      ),
      properties: {
        signature: finding.signature,
        ...mapText({ confidence, nextSteps, unknowns, alternative }, this.anonymize),
        facts: hideFacts(facts, this.anonymize),
      },
    };
  }

  /** Nothing, where the path names a host: its placeholder would lead nowhere. */
  private inRun({ file, line, label, excerpt }: Evidence): SarifPlace[] {
    const onDisk = file.split('!')[0]!;
    if (this.anonymize(onDisk) !== onDisk) return [];
    // No viewer looks inside an archive, so the message says where in it to look.
    const isPacked = onDisk !== file || COMPRESSED.test(file);
    const said =
      [label, excerpt].filter(Boolean).join(': ') + (isPacked ? ` (${file}:${line})` : '');
    const place = { line: isPacked ? 1 : Math.max(1, line), message: this.message(said) };
    const { run, source } = this.folders;
    const inSource = source && path.relative(source, path.join(run, onDisk));
    return inSource && !inSource.startsWith('..') && !path.isAbsolute(inSource)
      ? [{ ...place, file: inSource.replaceAll(path.sep, '/') }]
      : [{ ...place, file: onDisk, base: 'RUN' }];
  }

  /** Code scanning refuses a result with no location. */
  private orAnywhere(places: SarifPlace[]): SarifPlace[] {
    if (places.length > 0) return places;
    for (const { path: file } of this.triage.files) {
      const [place] = this.inRun({ file, line: 1, label: 'The run' });
      if (place) return [place];
    }
    return [{ file: '.', line: 1, base: 'RUN' }];
  }

  /** SARIF reads `[text](target)` in a message as a link. */
  private message(text: string): string {
    return this.anonymize(text).replaceAll('](', ']\u200b(');
  }
}

/** Code scanning shows the first line alone where room is short, so a failure's reason leads. */
function wording(finding: Finding, test: TestResult | undefined): string[] {
  const { title, summary, nextSteps, explains, rule, id } = finding;
  const next = nextSteps.slice(0, 1);
  if (!test) return [`${title}.`, summary, ...next];
  const others = explains.length > 1 ? ` (and ${explains.length - 1} more)` : '';
  const failure = [reasonText(test), `In: ${displayName(test)}${others}`];
  if (rule === UNEXPLAINED_RULE) return [...failure, ...next];
  const culprit = test.causes.find((cause) => cause.finding === id)?.culpritTest;
  return [
    ...failure,
    `Cause: ${title}.`,
    summary,
    ...(culprit ? [`Culprit: ${culprit}`] : []),
    ...next,
  ];
}

/** A fact may be a table whose keys are nodes or addresses. */
function hideFacts(value: Json, anonymize: Anonymize): Json {
  if (typeof value !== 'object' || value === null) return mapText(value, anonymize);
  if (Array.isArray(value)) return value.map((item) => hideFacts(item, anonymize));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [anonymize(key), hideFacts(item, anonymize)]),
  );
}
