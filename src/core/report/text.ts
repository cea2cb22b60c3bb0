import { groupBy, sum } from '../model/collections';
import { UNEXPLAINED_RULE, type Finding, type Severity } from '../model/findings';
import type { Triage } from '../model/run';
import { guard } from '../model/secrets';
import { plural, shorten } from '../model/text';
import {
  cutNotice,
  describeClass,
  describeFollowers,
  describeOutcome,
  displayName,
  nextStep,
  reasonText,
  type Answer,
} from './answer';
import {
  countFindings,
  countTests,
  formatMinute,
  groupTopics,
  outlineRun,
  testTally,
  type Topic,
} from './outline';
import { addOverview } from './overview';
import { Page, SEVERITY_INKS, type TextStyle } from './page';
import { addChain, addEvidence, addSources, addTopic, type SourceLine } from './text-finding';

export interface TextOptions extends TextStyle {
  /** Fold nothing. */
  all?: boolean;
  sourceLine?: SourceLine;
}

/** Two screens hold about a hundred lines: past the first mark all is brief, past the second counted. */
const LINES = { detailed: 45, brief: 80 };
const LIMITS = { alike: 2, tolerated: 3, titles: 5, meanwhile: 2 };
const OUTCOME_INKS = { failed: 'red', passed: 'green', unknown: 'yellow' } as const;

export function triageText(given: Triage, options: TextOptions): string {
  const triage = guard(given);
  const page = new Page(options);
  const { all = false, sourceLine } = options;
  const { failed, tolerated, errors, warnings, context } = outlineRun(triage);
  addHeader(page, triage);

  const roots = new Set<Finding | undefined>();
  const advice = new Set<string | null>();
  const fitting = (lines: number): boolean => all || page.length < lines;
  let shown = 0;
  for (; shown < failed.length && fitting(LINES.brief); shown++) {
    const answer = failed[shown]!;
    page.gap();
    addFailure(page, answer, '✗', all);
    const root = answer.chain.at(-1);
    const isDetailed = !all && fitting(LINES.detailed) && !(root && roots.has(root));
    addCause(page, answer, isDetailed, sourceLine);
    const next = nextStep(answer);
    if (!advice.has(next)) page.field('Next', next);
    advice.add(next);
    roots.add(root);
  }
  if (shown < failed.length) {
    page.gap();
    page.add('', `… and ${plural(countTests(failed.slice(shown)), 'more failure')}`, 'red');
  }
  if (tolerated.length > 0) page.heading('Flaky, or allowed to fail');
  page.list(tolerated, all ? Infinity : LIMITS.tolerated, '', (answer) => {
    addFailure(page, answer, '~', all);
    addChain(page, 'Cause', answer.chain);
  });

  for (const overview of triage.overviews) addOverview(page, overview, all ? Infinity : 3);

  if (all) {
    for (const topic of groupTopics(triage.findings, triage.findings)) {
      addTopic(page, topic, { all, sourceLine });
    }
    return page.toString();
  }
  // With no failure to answer for, the first findings are what the reader came for.
  const leading = failed.length > 0 ? [] : errors.length > 0 ? errors : warnings.slice(0, 2);
  const told = new Set<Topic>();
  for (const topic of leading) {
    if (!fitting(LINES.detailed)) break;
    addTopic(page, topic, { sourceLine });
    told.add(topic);
  }
  const untold = (topics: Topic[]): Topic[] => topics.filter((topic) => !told.has(topic));
  addFolded(page, 'error', untold(errors));
  addFolded(page, 'warning', untold(warnings));
  page.gap();
  const counts = Array.from(
    groupBy(context, ({ finding }) => finding.rule),
    ([rule, topics]) => `${rule} (${countFindings(topics)})`,
  );
  page.add('Context: ', counts.join(', '), 'dim');
  const isFolded = triage.findings.some(({ rule }) => rule !== UNEXPLAINED_RULE);
  if (isFolded || shown < countTests(failed))
    page.add('', 'Add --all to see everything in full.', 'dim');
  const shownFindings = [
    ...failed.flatMap(({ chain }) => chain),
    ...[...told].map(({ finding }) => finding),
  ];
  addObjectHint(page, shownFindings);
  return page.toString();
}

function addObjectHint(page: Page, findings: readonly Finding[]): void {
  const subject = findings.flatMap(({ subjects }) => subjects).find(({ namespace }) => namespace);
  if (!subject) return;
  const address = [subject.kind.toLowerCase(), subject.namespace, subject.name].join('/');
  page.add('', `For an object’s history: inquest object RUN ${address}`, 'dim');
}

function addHeader(page: Page, triage: Triage): void {
  const { name, job, range, records, files, tests, verdict } = triage;
  const start = job.started ?? range?.from;
  const about = [
    job.name ?? name,
    job.build && `build ${job.build}`,
    job.commit && `commit ${job.commit.slice(0, 10)}`,
    job.platform,
    start !== undefined && `${formatMinute(start)} UTC`,
  ];
  const total = sum(Object.values(records));
  const read = (total > 0 ? `${plural(total, 'record')} in ` : '') + plural(files.length, 'file');
  page.add('', cutNotice(triage) ?? '', 'yellow');
  page.gap();
  page.add('', describeOutcome(triage), OUTCOME_INKS[verdict.outcome]);
  page.add('', about.filter(Boolean).join(' · '), 'dim');
  page.add('', [testTally(tests), read].filter(Boolean).join(' · '), 'dim');
}

function addFailure(page: Page, { tests, cause }: Answer, mark: '✗' | '~', all: boolean): void {
  const [test, ...alike] = tests;
  const { file, line } = test.reason ?? test;
  page.add(`${mark} `, shorten(displayName(test), 300), 'bold', mark === '✗' ? 'red' : 'yellow');
  page.add('    ', reasonText(test));
  const isOwn = !cause && test.classification?.class === 'product';
  page.add('    ', `${file}:${line}${isOwn ? ' · in the test or the product' : ''}`, 'cyan');
  page.fields('Likewise', alike, all ? Infinity : LIMITS.alike, (lead, each) => {
    const name = displayName(each);
    const excess = all ? 0 : name.length - page.room(lead.length);
    // Specs of one suite begin alike.
    page.add(lead, excess > 0 ? `…${name.slice(excess + 1)}` : name);
  });
}

function addCause(page: Page, answer: Answer, isDetailed: boolean, sourceLine?: SourceLine): void {
  const { cause, chain, meanwhile, unexplained } = answer;
  const [test] = answer.tests;
  page.field('Problem', describeClass(test));
  addChain(page, 'Cause', chain);
  page.field('Grounds', cause && `${cause.grounds} (${cause.confidence} confidence)`);
  page.field('Culprit', cause?.culpritTest && displayName({ name: cause.culpritTest }), 'yellow');
  page.fields('Meanwhile', meanwhile, LIMITS.meanwhile, (lead, { title }) =>
    page.add(lead, title, 'dim'),
  );
  page.field('So', describeFollowers(answer));
  if (isDetailed) {
    const root = chain.at(-1);
    page.field('Detail', root?.summary);
    addEvidence(page, root?.evidence.slice(0, 1) ?? []);
    const marks = [...chain, unexplained].flatMap((finding) => finding?.sources ?? []);
    addSources(page, marks, 2, sourceLine);
  } else if (chain[0]?.evidence[0]) {
    const { file, line } = chain[0].evidence[0];
    page.field('Evidence', `${file}:${line}`, 'cyan');
  }
}

function addFolded(page: Page, severity: Severity, topics: readonly Topic[]): void {
  if (topics.length === 0) return;
  page.heading(`Also ${plural(countFindings(topics), severity)}`);
  page.list(topics, LIMITS.titles, '    ', ({ finding, repeats }) => {
    const more = repeats.length > 0 ? ` (and ${repeats.length} like it)` : '';
    page.add('  ! ', finding.title + more, undefined, SEVERITY_INKS[severity]);
  });
}
