import type { Finding } from '../model/findings';
import type { Triage } from '../model/run';
import { plural } from '../model/text';
import { formatClock } from '../model/time';
import type { Anonymize } from './anonymize';
import {
  CLASSES,
  cutNotice,
  describeClass,
  describeFollowers,
  describeOutcome,
  displayName,
  nextStep,
  reasonText,
  type Answer,
} from './answer';
import { MarkdownText, bullets, folded, ownCode } from './markdown-text';
import {
  countFindings,
  countTests,
  groupTopics,
  outlineRun,
  testTally,
  type Topic,
} from './outline';
import { overviewMarkdown } from './overview';

/** With the limits on each text, these keep a summary far below GitHub's 65,536 characters. */
const LIMITS = { failures: 10, names: 5, topics: 5, chain: 6, evidence: 4, folded: 8, items: 2 };
const MAX_LENGTH = 30_000;
const REASON_LENGTH = 400;

/** A summary for a pull-request comment. */
export function triageMarkdown(triage: Triage, anonymize: Anonymize): string {
  const text = new MarkdownText(anonymize);
  const { failed, tolerated, errors, warnings } = outlineRun(triage);
  const { job } = triage;
  const cut = cutNotice(triage);
  const about = [
    job.build && `build ${job.build}`,
    job.commit && `commit ${job.commit.slice(0, 10)}`,
    job.platform,
    testTally(triage.tests),
  ];
  const blocks = [
    cut && `> **${text.prose(cut)}**`,
    `### Triage of ${text.code(job.name ?? triage.name)}`,
    `**${text.prose(describeOutcome(triage))}**`,
    text.prose(about.filter(Boolean).join(' · ')),
  ];
  /** Tells the first of `items` while there is room, and returns the others. */
  const tell = <Item>(items: Item[], limit: number, draw: (item: Item) => string[]): Item[] => {
    const rest = [...items];
    for (let count = 0; count < limit && rest.length > 0; count++) {
      if (blocks.join('').length > MAX_LENGTH) break;
      blocks.push(...draw(rest.shift()!));
    }
    return rest;
  };
  const addFolded = <Item>(summary: string, items: Item[], line: (item: Item) => string): void => {
    if (items.length > 0) blocks.push(folded(summary, bullets(items, LIMITS.folded, line)));
  };
  const testLine = ({ tests: [test, ...alike], chain: [cause] }: Answer): string =>
    [
      text.code(displayName(test)) + andLikeIt(alike),
      text.code(reasonText(test), REASON_LENGTH),
      ...(cause ? [`Cause: ${text.prose(cause.title, 200)}`] : []),
    ].join('  \n  ');
  const titleLine = ({ finding, repeats }: Topic): string =>
    text.prose(finding.title, 200) + andLikeIt(repeats);

  const roots = new Set<Finding>();
  const moreFailed = tell(failed, LIMITS.failures, (answer) => {
    const root = answer.chain.at(-1);
    if (!root || roots.has(root)) return answerBlocks(answer, text);
    roots.add(root);
    const isInGrounds = root.confidence.reason === answer.cause?.grounds;
    const untold: Finding = {
      ...root,
      nextSteps: root.nextSteps.filter((step) => step !== nextStep(answer)),
      confidence: isInGrounds ? { ...root.confidence, reason: '' } : root.confidence,
      sources: [],
    };
    return [...answerBlocks(answer, text), folded('The evidence', findingBody(untold, text))];
  });
  addFolded(plural(countTests(moreFailed), 'more failure'), moreFailed, testLine);

  blocks.push(...triage.overviews.map((overview) => overviewMarkdown(overview, text)));

  const topicBlocks = (topic: Topic): string[] => {
    const body = findingBody(topic.finding, text, topic.causes);
    const isFirst = failed.length === 0 && topic === (errors[0] ?? warnings[0]);
    return [`#### Found: ${titleLine(topic)}`, isFirst ? body : folded('The evidence', body)];
  };
  const moreErrors = tell(errors, failed.length > 0 ? 0 : LIMITS.topics, topicBlocks);
  const moreWarnings = tell(warnings, failed.length + errors.length > 0 ? 0 : 1, topicBlocks);
  addFolded(plural(countFindings(moreErrors), 'more error'), moreErrors, titleLine);
  addFolded(plural(countFindings(moreWarnings), 'warning'), moreWarnings, titleLine);
  const flaky = `${plural(countTests(tolerated), 'test')} flaky or allowed to fail`;
  addFolded(flaky, tolerated, testLine);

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
  const [topic] = groupTopics([finding], triage.findings);
  const tests = triage.tests.filter(({ id }) => finding.explains.includes(id));
  const blocks = [
    `### ${text.prose(finding.title, REASON_LENGTH)}`,
    `In ${text.code(triage.job.name ?? triage.name)}`,
    factList({ Explains: some(tests, (test) => text.code(displayName(test)), ', ', LIMITS.names) }),
    findingBody(finding, text, topic?.causes),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function answerBlocks(answer: Answer, text: MarkdownText): string[] {
  const { cause, chain, meanwhile, unexplained } = answer;
  const [test, ...alike] = answer.tests;
  const { file, line } = test.reason ?? test;
  const marks = [...chain, unexplained].flatMap((finding) => finding?.sources ?? []);
  return [
    `#### ✗ ${text.code(displayName(test), 300)}`,
    `${text.code(reasonText(test), REASON_LENGTH)}  \nat ${text.code(`${file}:${line}`, 400)}`,
    factList({
      'Failed alike': some(alike, (each) => text.code(displayName(each)), ', ', LIMITS.names),
      Problem: describeClass(test) ?? (cause ? null : CLASSES.product),
      Cause: chainText(chain, text),
      Grounds: cause && `${text.prose(cause.grounds)} (${cause.confidence} confidence)`,
      Culprit: cause?.culpritTest && text.code(displayName({ name: cause.culpritTest }), 300),
      Meanwhile: some(meanwhile, ({ title }) => text.prose(title, 200), '; '),
      So: describeFollowers(answer),
      'Next action': text.prose(nextStep(answer) ?? ''),
      Source: some(marks, (mark) => ownCode(`${mark.file}:${mark.line}`), ', '),
      Link: chain[0] && signatureLink(chain[0]),
    }),
  ];
}

function findingBody(finding: Finding, text: MarkdownText, causes: Finding[] = []): string {
  const { confidence, alternative, nextSteps, unknowns, sources, evidence } = finding;
  const prose = (sentence: string): string => text.prose(sentence);
  const lines = evidence.slice(0, LIMITS.evidence).map(({ file, line, time, label, excerpt }) => {
    const place =
      text.code(`${file}:${line}`, 400) + (time == null ? '' : ` at ${formatClock(time)} UTC`);
    return `1. ${text.prose(label, 200)}: ${place}${excerpt ? `  \n   ${text.code(excerpt, 300)}` : ''}`;
  });
  const facts = factList({
    Cause: chainText(causes, text),
    Confidence: confidence.reason && `${confidence.level}. ${prose(confidence.reason)}`,
    'Strongest alternative': alternative && prose(alternative),
    'Next action': some(nextSteps, prose, ' '),
    'Not known': some(unknowns, prose, ' '),
    Source: some(sources, ({ file, line }) => ownCode(`${file}:${line}`), ', '),
    Link: signatureLink(finding),
    Signature: ownCode(finding.signature),
  });
  return [prose(finding.summary), lines.join('\n'), facts].filter(Boolean).join('\n\n');
}

function chainText(chain: readonly Finding[], text: MarkdownText): string {
  return some(chain, ({ title }) => text.prose(title, 200), '  \n  because: ', LIMITS.chain);
}

function factList(facts: Record<string, string | null | undefined>): string {
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `- **${name}:** ${value}` : []))
    .join('\n');
}

function some<Item>(
  items: readonly Item[],
  describe: (item: Item) => string,
  glue: string,
  limit = LIMITS.items,
): string {
  const more = items.length > limit ? ` (and ${items.length - limit} more)` : '';
  return items.slice(0, limit).map(describe).join(glue) + more;
}

function andLikeIt(others: readonly unknown[]): string {
  return others.length > 0 ? ` (and ${others.length} like it)` : '';
}

/** A known failure's link comes from the workspace, not the run, and so stays a link. */
function signatureLink({ rule, facts: { link } }: Finding): string {
  const isLink = rule === 'signature' && typeof link === 'string';
  return isLink && /^https?:\/\/[^\s<>]{1,500}$/.test(link) ? `<${link}>` : '';
}
