import * as vscode from 'vscode';
import { groupBy } from '../../core/model/collections';
import type { Evidence, Severity } from '../../core/model/findings';
import type { Position } from '../../core/model/records';
import { shorten } from '../../core/model/text';
import type { OpenRun } from '../api';
import { toUri } from '../documents/address';
import { pageAround } from '../documents/pages';
import type { Annotation } from './annotation';
import type { Placed } from './marked-file';
import type { Marks } from './marks';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};
const MAX_EVIDENCE = 2;
const MAX_RELATIVES = 4;

export function publishDiagnostics(marks: Marks): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('inquest-runs');
  const publish = (): void => {
    const { all } = marks;
    const files = groupBy(all, ({ location }) => location.uri.toString());
    collection.forEach((uri) => {
      if (!files.has(uri.toString())) collection.delete(uri);
    });
    for (const [uri, placed] of files) {
      const diagnostics = placed.map((each) =>
        toDiagnostic(each, marks.source, marks.findRelatives(each, all)),
      );
      collection.set(vscode.Uri.parse(uri), diagnostics);
    }
  };
  return vscode.Disposable.from(collection, marks.onDidChange(publish));
}

export function toDiagnostic(
  placed: Placed,
  source: string,
  relatives: Placed[] = [],
): vscode.Diagnostic {
  const { run, mark, location, severity, finding } = placed;
  const diagnostic = new vscode.Diagnostic(location.range, mark.message, SEVERITIES[severity]);
  diagnostic.source = source;
  diagnostic.code = finding?.rule;
  diagnostic.relatedInformation = [
    ...relatives
      .slice(0, MAX_RELATIVES)
      .map(
        (other) =>
          new vscode.DiagnosticRelatedInformation(other.location, describeRelative(other, placed)),
      ),
    ...citedEvidence(placed).map(
      (evidence) =>
        new vscode.DiagnosticRelatedInformation(locationIn(run, evidence), evidence.label),
    ),
  ];
  return diagnostic;
}

function describeRelative({ mark }: Annotation, from: Annotation): string {
  if (mark.message !== from.mark.message) return shorten(mark.message, 120);
  if (mark.kind !== 'wait') return 'Also here';
  return mark.fix ? 'The timeout is set here' : 'The timeout';
}

function citedEvidence({ finding, test }: Annotation): Evidence[] {
  if (finding) return finding.evidence.slice(0, MAX_EVIDENCE);
  return test ? [{ ...(test.reason ?? test), label: 'Why it failed' }] : [];
}

export function locationIn(run: OpenRun, { file, line }: Position): vscode.Location {
  const { bytes = 0, records = 0 } = run.triage?.files.find((info) => info.path === file) ?? {};
  // Counting the lines would mean asking the engine; the records are near enough to size a page.
  const page = pageAround(line, bytes, Math.max(line, records));
  const position = new vscode.Position(Math.max(0, line - (page?.from ?? 1)), 0);
  return new vscode.Location(toUri({ run: run.path, file, page }), position);
}
