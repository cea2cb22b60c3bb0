import type { Evidence, Finding } from '../model/findings';
import type { SourceMark, SourcePlace } from '../model/places';
import { shorten } from '../model/text';
import { formatClock } from '../model/time';
import type { Topic } from './outline';
import { SEVERITY_INKS, UNDER_LABEL, type Page } from './page';

/** The text of a line in the workspace. */
export type SourceLine = (place: SourcePlace) => string | undefined;

const FOLDED_ITEMS = 2;

export function addTopic(
  page: Page,
  { finding, causes, repeats }: Topic,
  { all, sourceLine }: { all?: boolean; sourceLine?: SourceLine },
): void {
  const limit = all ? Infinity : FOLDED_ITEMS;
  const sentences = (name: string, texts: readonly string[]): void =>
    page.fields(name, texts, limit, (lead, text) =>
      page.add(texts.length > 1 ? `${lead}• ` : lead, text),
    );
  page.gap();
  page.add(`${finding.severity}: `, finding.title, 'bold', SEVERITY_INKS[finding.severity]);
  page.add('    ', finding.summary);
  addChain(page, 'Cause', causes);
  addEvidence(page, finding.evidence.slice(0, limit));
  addSources(page, finding.sources, limit, sourceLine);
  sentences('Next', finding.nextSteps);
  sentences('Unknown', finding.unknowns);
  page.field('Or else', finding.alternative);
  sentences(
    'Likewise',
    repeats.map(({ title }) => title),
  );
  const { level, reason } = finding.confidence;
  if (all || level !== 'high') page.add('    ', `Confidence ${level}. ${reason}`, 'dim');
  if (all) page.add('    ', `Signature ${finding.signature}`, 'dim');
}

/** Each finding, then what caused it. */
export function addChain(page: Page, label: string, chain: readonly Finding[]): void {
  page.fields(label, chain, Infinity, (lead, finding) =>
    page.add(finding === chain[0] ? lead : `${lead}because: `, finding.title),
  );
}

/** In the order in which the lines were written. */
export function addEvidence(page: Page, lines: readonly Evidence[]): void {
  const inOrder = lines.toSorted(
    (a, b) => (a.time ?? Number.MAX_VALUE) - (b.time ?? Number.MAX_VALUE),
  );
  page.fields('Evidence', inOrder, Infinity, (lead, { time, label, file, line, excerpt = '' }) => {
    page.add(lead, time == null ? label : `${formatClock(time)} ${label}`);
    page.add(UNDER_LABEL, `${file}:${line}`, 'cyan');
    addQuote(page, excerpt);
  });
}

export function addSources(
  page: Page,
  marks: readonly SourceMark[],
  limit: number,
  sourceLine?: SourceLine,
): void {
  page.fields('Source', marks, limit, (lead, mark) => {
    page.add(lead, `${mark.file}:${mark.line}`, 'cyan');
    addQuote(page, sourceLine?.(mark) ?? '');
    // The others repeat the reason or the cause.
    if (mark.kind !== 'test' && mark.kind !== 'frame') page.add(UNDER_LABEL, mark.message, 'dim');
    if (mark.fix) page.add(UNDER_LABEL, `Fix: ${mark.fix.title}`, 'green');
  });
}

function addQuote(page: Page, text: string): void {
  page.add(`${UNDER_LABEL}│ `, shorten(text, page.room(UNDER_LABEL.length + 2)), 'dim');
}
