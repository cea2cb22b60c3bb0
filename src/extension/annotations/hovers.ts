import * as vscode from 'vscode';
import { uniqueBy } from '../../core/model/collections';
import { shorten } from '../../core/model/text';
import { escapeMarkdown } from '../plain-text';
import type { Annotation } from './annotation';
import type { Marks } from './marks';
import { OPEN_COMMAND, openCommand } from './open';

const MAX_FINDINGS = 3;
const MAX_STEPS = 2;

/** The finding's conclusion and what to do about it, then the mark's message. */
export function hoverProvider(marks: Marks): vscode.HoverProvider {
  return {
    provideHover({ uri }, position) {
      const here = marks.in(uri).filter(({ location }) => location.range.contains(position));
      const shown = uniqueBy(here, ({ finding, test }) => finding ?? test).slice(0, MAX_FINDINGS);
      return (
        here[0] &&
        new vscode.Hover(
          shown.flatMap((each) => [describe(each), linkTo(each)]),
          here[0].location.range,
        )
      );
    },
  };
}

function describe(annotation: Annotation): vscode.MarkdownString {
  const { finding, mark, run } = annotation;
  // The diagnostic above it has just said the mark's message, and a hover shows few lines.
  const paragraphs: string[] = [];
  if (finding) {
    const steps = finding.nextSteps.slice(0, MAX_STEPS).map((step) => `- ${literal(step)}`);
    const grounds = groundsFor(annotation);
    paragraphs.push(literal(finding.summary), literal(grounds ? `Grounds: ${grounds}` : ''));
    paragraphs.push(steps.join('\n'));
  }
  const confidence = finding ? `, ${finding.confidence.level} confidence` : '';
  paragraphs.push(`**${literal(mark.message)}**`, `From ${literal(run.name)}${confidence}`);
  return new vscode.MarkdownString(paragraphs.join('\n\n'));
}

/** What joins the finding to the test that is marked, or else to the first that it failed. */
function groundsFor({ run, finding, mark }: Annotation): string | undefined {
  const links = (run.triage?.tests ?? []).flatMap(({ source, causes }) => {
    const cause = causes.find((each) => each.finding === finding?.id && each.confidence !== 'low');
    return cause
      ? { cause, isMarked: source?.file === mark.file && source.line === mark.line }
      : [];
  });
  return (links.find(({ isMarked }) => isMarked) ?? links[0])?.cause.grounds;
}

/** Only this part may run a command, and it holds no text from the run. */
function linkTo(annotation: Annotation): vscode.MarkdownString {
  const { title, arguments: target } = openCommand(annotation);
  const query = encodeURIComponent(JSON.stringify(target)).replace(/[()]/g, (bracket) =>
    bracket === '(' ? '%28' : '%29',
  );
  const link = new vscode.MarkdownString(`[${title}](command:${OPEN_COMMAND}?${query})`);
  link.isTrusted = { enabledCommands: [OPEN_COMMAND] };
  return link;
}

function literal(text: string): string {
  return escapeMarkdown(shorten(text, 600));
}
