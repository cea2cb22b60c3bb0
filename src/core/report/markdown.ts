import { UNEXPLAINED_RULE, type Finding } from '../model/findings';
import type { Triage } from '../model/run';
import type { TestResult } from '../model/tests';
import { plural } from '../model/text';
import { formatClock } from '../model/time';
import type { Anonymize } from './anonymize';
import { MarkdownText, bullets, folded, ownCode } from './markdown-text';
import {
  countFindings,
  failureLine,
  outlineOf,
  testTally,
  verdictWithoutError,
  type Story,
} from './outline';
import { overviewMarkdown } from './overview';

/** With the limits on each text, these keep a summary far below GitHub's 65,536 characters. */
const LIMITS = { tests: 5, open: 1, stories: 5, evidence: 4, folded: 8, items: 2 };
const MAX_LENGTH = 30_000;

/** A summary for a pull-request comment. */
export function triageMarkdown(triage: Triage, anonymize: Anonymize): string {
  const text = new MarkdownText(anonymize);
  const outline = outlineOf(triage);
  const { failed, tolerated, main, warnings } = outline;
  const { job } = triage;
  const about = [
    job.result,
    job.build && `build ${job.build}`,
    job.commit && `commit ${job.commit.slice(0, 10)}`,
    job.platform,
    testTally(triage.tests),
  ];
  const testLine = (test: TestResult): string =>
    [text.code(test.name), test.failure && text.code(failureLine(test, 1000))]
      .filter(Boolean)
      .join('  \n  ');
  const blocks = [
    `### Triage of ${text.code(job.name ?? triage.name)}`,
    text.prose(about.filter(Boolean).join(' · ')),
    ...triage.overviews.map((overview) => overviewMarkdown(overview, text)),
    main.length === 0 && text.prose(verdictWithoutError(triage, outline)),
    failed.length > 0 && `**What failed**\n\n${bullets(failed, LIMITS.tests, testLine)}`,
  ];

  // A flake with a known cause is worth telling in full when nothing worse happened.
  const candidates = main.length > 0 ? main : warnings.filter(({ tests }) => tests.length > 0);
  const told = new Set<Story>();
  for (const story of candidates.slice(0, LIMITS.stories)) {
    if (blocks.join('').length > MAX_LENGTH) break;
    const title = text.prose(story.finding.title, 200);
    const body = storyMarkdown(story, text);
    blocks.push(
      `#### ${headingOf(story)}: ${title}`,
      told.size < LIMITS.open ? body : folded('Why, what to do, and the evidence', body),
    );
    told.add(story);
  }
  const titleOf = ({ finding, repeats }: Story): string =>
    text.prose(finding.title, 200) + (repeats.length > 0 ? ` (and ${repeats.length} like it)` : '');
  for (const [noun, stories] of [
    ['more error', main],
    ['warning', warnings],
  ] as const) {
    const rest = stories.filter((story) => !told.has(story));
    if (rest.length === 0) continue;
    blocks.push(folded(plural(countFindings(rest), noun), bullets(rest, LIMITS.folded, titleOf)));
  }
  if (tolerated.length > 0) {
    const summary = `${plural(tolerated.length, 'test')} flaky or allowed to fail`;
    blocks.push(folded(summary, bullets(tolerated, LIMITS.tests, testLine)));
  }
  const damaged = triage.files.filter((file) => file.problems.length > 0).length;
  if (damaged > 0) blocks.push(`${plural(damaged, 'file')} could not be read in full.`);
  if (triage.problems.length > 0) {
    blocks.push(
      `The analysis met ${plural(triage.problems.length, 'problem')} and may lack findings.`,
    );
  }
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** One finding in full, whatever its severity. */
export function findingMarkdown(triage: Triage, finding: Finding, anonymize: Anonymize): string {
  const text = new MarkdownText(anonymize);
  const { main, warnings, context } = outlineOf({ ...triage, findings: [finding] });
  const story = [...main, ...warnings, ...context][0]!;
  const blocks = [
    `### ${text.prose(finding.title, 200)}`,
    `In ${text.code(triage.job.name ?? triage.name)}`,
    storyMarkdown(story, text),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** Only what explains a test is called its cause. */
function headingOf({ finding, tests }: Story): string {
  if (finding.rule === UNEXPLAINED_RULE) return 'Cause unknown';
  return tests.length > 0 ? 'Likely cause' : 'Found';
}

function storyMarkdown({ finding, causes, repeats, tests }: Story, text: MarkdownText): string {
  const { confidence, alternative, nextSteps, unknowns, sources, evidence } = finding;
  const some = <Item>(
    items: readonly Item[],
    describe: (item: Item) => string,
    glue: string,
  ): string =>
    items.slice(0, LIMITS.items).map(describe).join(glue) +
    (items.length > LIMITS.items ? ` (and ${items.length - LIMITS.items} more)` : '');
  const prose = (sentence: string): string => text.prose(sentence);
  const chain = causes.length > 0 ? [...causes.slice(0, LIMITS.stories), finding] : [];
  const facts = {
    Story: chain.map(({ title }) => text.prose(title, 200)).join(' → '),
    Explains: some(tests, ({ name }) => text.code(name), ', '),
    Confidence: `${confidence.level}. ${prose(confidence.reason)}`,
    'Strongest alternative': alternative ? prose(alternative) : 'none that the run supports.',
    'Next action': some(nextSteps, prose, ' '),
    'Not known': some(unknowns, prose, ' '),
    Source: some(sources, ({ file, line }) => ownCode(`${file}:${line}`), ', '),
    Link: linkOf(finding),
    Signature:
      ownCode(finding.signature) + (repeats.length > 0 ? `, ${repeats.length + 1} times` : ''),
  };
  const lines = evidence.slice(0, LIMITS.evidence).map(({ file, line, time, label, excerpt }) => {
    const place =
      text.code(`${file}:${line}`, 400) + (time == null ? '' : ` at ${formatClock(time)} UTC`);
    return `1. ${text.prose(label, 200)}: ${place}${excerpt ? `  \n   ${text.code(excerpt)}` : ''}`;
  });
  return [
    prose(finding.summary),
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? `- **${name}:** ${value}` : []))
      .join('\n'),
    lines.length > 0 && `**Evidence**\n\n${lines.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A known failure's link comes from the workspace, not the run, and so stays a link. */
function linkOf({ rule, facts: { link } }: Finding): string {
  const isLink = rule === 'signature' && typeof link === 'string';
  return isLink && /^https?:\/\/[^\s<>]{1,500}$/.test(link) ? `<${link}>` : '';
}
