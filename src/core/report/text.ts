import { groupBy, sum } from '../model/collections';
import type { Evidence, Severity } from '../model/findings';
import type { SourcePlace } from '../model/places';
import type { Triage } from '../model/run';
import type { TestResult } from '../model/tests';
import { plural, shorten } from '../model/text';
import { formatClock } from '../model/time';
import {
  countFindings,
  failureLine,
  formatMinute,
  outlineOf,
  testTally,
  verdictWithoutError,
  type Story,
} from './outline';
import { addOverview } from './overview';
import { Page, SEVERITY_INKS, type TextStyle } from './page';

export interface TextOptions extends TextStyle {
  /** Fold nothing. */
  all?: boolean;
  /** The text of a line in the workspace. */
  sourceLine?: (place: SourcePlace) => string | undefined;
}

const LIMITS = { tests: 10, stories: 6, evidence: 4, warnings: 8, items: 3 };
const LABEL_WIDTH = 14;
const UNDER_LABEL = ' '.repeat(LABEL_WIDTH);

export function triageText(triage: Triage, options: TextOptions): string {
  const page = new Page(options);
  const limit = (what: keyof typeof LIMITS): number => (options.all ? Infinity : LIMITS[what]);
  const outline = outlineOf(triage);
  const { failed, tolerated, main, warnings, context } = outline;
  // With no error to tell, the first warnings are what the reader came for.
  const told = options.all
    ? [...main, ...warnings, ...context]
    : main.length > 0
      ? main.slice(0, LIMITS.stories)
      : warnings.slice(0, 2);

  addHeader(page, triage);
  for (const overview of triage.overviews) addOverview(page, overview, limit('items'));
  if (main.length === 0) {
    page.gap();
    page.add('', verdictWithoutError(triage, outline), failed.length > 0 ? 'yellow' : 'bold');
  }
  for (const [title, mark, tests] of [
    ['Failed', '  ✗ ', failed],
    ['Flaky, or allowed to fail', '  ~ ', tolerated],
  ] as const) {
    if (tests.length > 0) page.heading(title);
    page.list(tests, limit('tests'), '    ', (test) => addTest(page, test, mark, told));
  }
  told.forEach((story, index) => addStory(page, story, index + 1, options, limit));

  const toldAlready = new Set(told);
  const untold = (stories: Story[]): Story[] => stories.filter((story) => !toldAlready.has(story));
  addFolded(page, 'error', untold(main));
  addFolded(page, 'warning', untold(warnings));
  if (untold(context).length > 0) {
    const byRule = groupBy(context, ({ finding }) => finding.rule);
    const counts = [...byRule].map(([rule, stories]) => `${rule} (${countFindings(stories)})`);
    page.gap();
    page.add('', `Context: ${counts.join(', ')}`, 'dim');
  }
  if (told.length < main.length + warnings.length + context.length) {
    page.gap();
    page.add('', 'Add --all to see every finding in full.', 'dim');
  }
  return page.toString();
}

function addHeader(page: Page, { name, job, range, records, files, tests }: Triage): void {
  const start = job.started ?? range?.from;
  const about = [
    job.result,
    job.build && `build ${job.build}`,
    job.commit && `commit ${job.commit.slice(0, 10)}`,
    job.platform,
    start !== undefined && `${formatMinute(start)} UTC`,
  ];
  const read = `${plural(sum(Object.values(records)), 'record')} in ${plural(files.length, 'file')}`;
  page.add('', job.name ?? name, 'bold');
  page.add('', about.filter(Boolean).join(' · '), 'dim');
  page.add('', [testTally(tests), read].filter(Boolean).join(' · '), 'dim');
}

function addTest(page: Page, test: TestResult, mark: string, told: readonly Story[]): void {
  const numbers = told.flatMap((story, index) => (story.tests.includes(test) ? index + 1 : []));
  const pointer = numbers.map((number) => `[${number}]`).join('');
  const ink = mark.includes('✗') ? 'red' : 'yellow';
  page.add(mark, `${shorten(test.name, 300)} ${pointer && `→ ${pointer}`}`, undefined, ink);
  page.add('    ', failureLine(test, page.room(4)), 'dim');
}

function addStory(
  page: Page,
  { finding, causes, repeats, tests }: Story,
  number: number,
  { sourceLine }: TextOptions,
  limit: (what: keyof typeof LIMITS) => number,
): void {
  const field = <Item>(
    name: string,
    items: readonly Item[],
    most: number,
    draw: (lead: string, item: Item) => void,
  ): void => {
    let lead = `    ${name}`.padEnd(LABEL_WIDTH);
    page.list(items, most, UNDER_LABEL, (item) => {
      draw(lead, item);
      lead = UNDER_LABEL;
    });
  };
  const sentences = (name: string, texts: readonly string[], most = limit('items')): void =>
    field(name, texts, most, (lead, text) => page.add(texts.length > 1 ? `${lead}• ` : lead, text));

  page.gap();
  page.add(
    `[${number}] ${finding.severity}: `,
    finding.title,
    'bold',
    SEVERITY_INKS[finding.severity],
  );
  page.add('    ', finding.summary);
  page.gap();
  if (causes.length > 0) {
    field('Story', [...causes, finding], Infinity, (lead, step) => {
      const arrow = lead === UNDER_LABEL ? '→' : ' ';
      // An effect's range may reach back to its first cause, so the failure dates it.
      const clock = clockOf(step === finding ? tests[0]?.end : step.range?.from);
      page.add(`${lead}${clock}${arrow} `, step.title);
    });
  }
  sentences(
    'Explains',
    tests.map((test) => shorten(test.name, 300)),
  );
  field('Evidence', strongest(finding.evidence, limit('evidence')), Infinity, (lead, evidence) => {
    const timed = finding.evidence.some(({ time }) => time != null);
    const opening = timed ? lead + clockOf(evidence.time) : lead;
    const indent = ' '.repeat(opening.length);
    page.add(opening, evidence.label);
    page.add(indent, `${evidence.file}:${evidence.line}`, 'cyan');
    page.add(`${indent}│ `, shorten(evidence.excerpt ?? '', page.room(indent.length + 2)), 'dim');
  });
  field('Source', finding.sources, limit('items'), (lead, mark) => {
    page.add(lead, `${mark.file}:${mark.line}`, 'cyan');
    page.add(`${UNDER_LABEL}│ `, shorten(sourceLine?.(mark) ?? '', page.room(LABEL_WIDTH + 2)));
    if (!mark.message.startsWith(finding.title)) page.add(UNDER_LABEL, mark.message, 'dim');
    if (mark.fix) page.add(UNDER_LABEL, `Fix: ${mark.fix.title}`, 'green');
  });
  sentences('Next', finding.nextSteps);
  sentences('Unknown', finding.unknowns, Infinity);
  sentences('Or else', finding.alternative ? [finding.alternative] : []);
  sentences(
    'Likewise',
    repeats.map(({ title }) => title),
  );
  const { level, reason } = finding.confidence;
  page.gap();
  page.add('    ', `Confidence ${level}. ${reason}`, 'dim');
  page.add('    ', `Signature ${finding.signature}`, 'dim');
}

/** The strongest lines, in the order in which they were written. */
function strongest(evidence: readonly Evidence[], count: number): Evidence[] {
  const timeOf = ({ time }: Evidence): number => time ?? Number.MAX_VALUE;
  return evidence.slice(0, count).sort((a, b) => timeOf(a) - timeOf(b));
}

function clockOf(time: number | null | undefined): string {
  return (time == null ? '' : formatClock(time)).padEnd(10);
}

function addFolded(page: Page, severity: Severity, stories: readonly Story[]): void {
  if (stories.length === 0) return;
  page.heading(`Also ${plural(countFindings(stories), severity)}`);
  page.list(stories, LIMITS.warnings, '    ', ({ finding, repeats }) => {
    const more = repeats.length > 0 ? ` (and ${repeats.length} like it)` : '';
    const [first] = finding.evidence;
    page.add('  ! ', finding.title + more, undefined, SEVERITY_INKS[severity]);
    // A must-gather's paths would bury the list.
    if (first && first.file.length < page.room(10))
      page.add('    ', `${first.file}:${first.line}`, 'cyan');
  });
}
