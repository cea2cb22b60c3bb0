import { uniqueBy } from '../../model/collections';
import type { Evidence } from '../../model/findings';
import { plural, shorten } from '../../model/text';
import { cite } from '../unported';
import type { Mark } from './marks';
import { citeNotice } from './notices';
import type { Outcome, Request } from './request';
import { PHASE_WORDS } from './sections';
import type { Story } from './story';
import { clientOf, describeRequest, OUTCOME_WORDS } from './wording';

export const MAX_EVIDENCE = 12;
const EXCERPT_LENGTH = 300;

export function citeRequest(request: Request, what: string): Evidence {
  const { file, line, time, message } = request.record;
  const label = `${what}: ${describeRequest(request)} from ${clientOf(request)}`;
  return { file, line, time, label, excerpt: shorten(message, EXCERPT_LENGTH) };
}

export function citeMark({ file, line, time, phase, text }: Mark): Evidence {
  return { file, line, time, label: PHASE_WORDS[phase], excerpt: shorten(text, EXCERPT_LENGTH) };
}

export function evidenceOf(story: Story): Evidence[] {
  const { shutdown, requests, test, brokenConnections, before } = story;
  const { lateEvent, phases, marks } = shutdown;
  const examples = (outcome: Outcome, count: number): Evidence[] =>
    requests
      .filter((request) => request.outcome === outcome && request.record.source !== 'event')
      .slice(0, count)
      .map((request) => citeRequest(request, `Late, ${OUTCOME_WORDS[outcome].words}`));
  const outages = brokenConnections.slice(0, 2).map(({ file, line, data }) => {
    const excerpt = shorten(data.message, EXCERPT_LENGTH);
    return { file, line, time: data.from, label: 'A client was refused or reset', excerpt };
  });
  const counted = test.serverErrors[0] ?? test.tooMany[0];
  const [watches] = requests.length > 0 ? before.watchFailures : [];
  const milestones = [phases.started ?? marks[0], phases.delayOver, phases.closed ?? marks.at(-1)];
  const evidence = [
    ...examples('serverError', 2),
    ...outages,
    ...examples('served', 1),
    ...examples('rejected', 1),
    ...(lateEvent ? [citeNotice(lateEvent, 'The LateConnections event')] : []),
    ...examples('throttled', 1),
    ...examples('unknown', 1),
    ...(counted ? [cite(counted, `The ${counted.code} that decides the test's verdict`)] : []),
    ...milestones.flatMap((mark) => (mark ? citeMark(mark) : [])),
    ...(watches
      ? [cite(watches.first, `${plural(watches.count, 'watch failure')} in ${watches.client}`)]
      : []),
  ];
  return uniqueBy(evidence, ({ file, line, time }) => `${file}:${line}:${time}`).slice(
    0,
    MAX_EVIDENCE,
  );
}
