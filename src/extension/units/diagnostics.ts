import * as vscode from 'vscode';
import { groupBy, uniqueBy } from '../../core/model/collections';
import type { Severity } from '../../core/model/findings';
import type { UnitDiagnostic } from '../../core/systemd';
import type { Analyses, DocumentAnalysis } from './analyses';
import { manualLink } from './manual';
import { toRange } from './range';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** Keeps the Problems of every open unit, and of its other files, up to date. */
export function publishDiagnostics(analyses: Analyses): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('inquest-units');
  const publish = (): void => {
    const found = analyses
      .documents()
      .map((document) => analyses.of(document))
      .flatMap((analysis) =>
        analysis.diagnostics.map((each) => ({
          uri: analysis.toUri(each.file),
          diagnostic: toDiagnostic(each, analysis),
        })),
      );
    const byFile = groupBy(found, ({ uri }) => uri.toString());
    collection.forEach((uri) => byFile.has(uri.toString()) || collection.delete(uri));
    for (const group of byFile.values()) {
      const diagnostics = group.map(({ diagnostic }) => diagnostic);
      collection.set(
        group[0]!.uri,
        uniqueBy(diagnostics, ({ range, message }) => `${range.start.line}:${message}`),
      );
    }
  };
  publish();
  return vscode.Disposable.from(collection, analyses.onDidChange(publish));
}

export function toDiagnostic(found: UnitDiagnostic, analysis: DocumentAnalysis): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    toRange(found.range),
    found.message,
    SEVERITIES[found.severity],
  );
  diagnostic.source = 'Inquest';
  diagnostic.code = { value: found.code, target: manualLink(found.code) };
  diagnostic.relatedInformation = found.related.map(({ file, range, message }) => ({
    location: new vscode.Location(analysis.toUri(file), toRange(range)),
    message,
  }));
  return diagnostic;
}
