/** Checks on shell that drives a unit of the workspace, in shell files and in Go strings. */
import { uniqueBy } from '../../model/collections';
import type { TextRange } from '../../model/places';
import {
  findUnits,
  isSilenced,
  silencingComment,
  type Profile,
  type UnitWorkspace,
} from '../../systemd';
import { dropInUnit, namedUnits } from './actions';
import { SCRIPT_CHECKS } from './checks';
import type { Objection } from './checks/check';
import { goScripts, type EmbeddedScript } from './go-scripts';
import { budgetLenses } from './lens';
import { readConstants, readLibrary, provisionedDropIns } from './neighbours';
import { Placement } from './placement';
import { traceFlows } from './shell/flow';
import type { ShellNode } from './shell/tree';
import { UnitScript } from './unit-script';
import { verbatim } from './traced';

export { SCRIPT_CHECKS } from './checks';

export interface ScriptFile {
  /** Absolute. */
  file: string;
  language: 'go' | 'shell';
  text: string;
}

export interface ScriptOptions {
  workspace: UnitWorkspace;
  profiles: readonly Profile[];
  ignoredCodes?: readonly string[];
  /** The workspace's shell files, absolute. Asked for only when a test writes a drop-in. */
  shellFiles(): Promise<readonly string[]>;
}

export interface ScriptDiagnostic {
  code: string;
  unit: string;
  range: TextRange;
  message: string;
  related: { range: TextRange; message: string } | null;
  fix: { title: string; edits: { range: TextRange; newText: string }[] } | null;
  /** Adds the comment that silences it. */
  silence: ScriptDiagnostic['fix'];
}

export interface ScriptLens {
  line: number;
  title: string;
  tooltip: string;
  unitFile: string;
}

export interface ScriptAnalysis {
  diagnostics: ScriptDiagnostic[];
  lenses: ScriptLens[];
}

export async function analyseScripts(
  source: ScriptFile,
  options: ScriptOptions,
): Promise<ScriptAnalysis> {
  const placement = new Placement(source.text);
  const diagnostics: ScriptDiagnostic[] = [];
  const lenses: ScriptLens[] = [];
  for await (const { unitScript, script, unitFile } of findUnitScripts(source, options)) {
    for (const check of SCRIPT_CHECKS) {
      const { code } = check;
      if (options.ignoredCodes?.includes(code)) continue;
      for (const objection of check.check(unitScript)) {
        const placed = place(objection, script, placement);
        if (placed && !isSilenced(placement.lines, placed.range.line, code))
          diagnostics.push({
            ...placed,
            code,
            unit: unitScript.unit.name,
            silence: silencingFix(code, placed.range, script, placement),
          });
      }
    }
    for (const { command, ...lens } of budgetLenses(unitScript)) {
      const { holder } = script;
      const range =
        holder === null
          ? placement.locate(command)
          : placement.toRange({ from: holder, to: holder });
      if (range) lenses.push({ ...lens, line: range.line, unitFile });
    }
  }
  return {
    diagnostics: uniqueBy(
      diagnostics,
      ({ range, message }) => `${range.line}:${range.column} ${message}`,
    ).sort((a, b) => a.range.line - b.range.line),
    lenses: uniqueBy(lenses, ({ line, title }) => `${line} ${title}`),
  };
}

async function* findUnitScripts(
  { file, language, text }: ScriptFile,
  options: ScriptOptions,
): AsyncGenerator<{ unitScript: UnitScript; script: EmbeddedScript; unitFile: string }> {
  const { workspace, profiles } = options;
  const isGo = language === 'go';
  const scripts = isGo
    ? await goScripts(text, await readConstants(file, workspace))
    : [{ text: verbatim(text), holder: null, formats: [] }];
  const library = isGo ? new Map<string, ShellNode>() : await readLibrary(file, workspace);
  for (const script of scripts) {
    for (const commands of await traceFlows(script.text, library)) {
      for (const name of new Set(commands.flatMap(namedUnits))) {
        const [unit] = name.endsWith('.service') ? findUnits(name, workspace) : [];
        if (!unit) continue;
        const writes = commands.some((command) => dropInUnit(command) === name);
        const provisioned = writes
          ? await provisionedDropIns(file, workspace.root, () => options.shellFiles())
          : {};
        yield {
          unitScript: new UnitScript(unit, commands, profiles, provisioned),
          script,
          unitFile: unit.file,
        };
      }
    }
  }
}

function place(
  { command, message, related, fix }: Objection,
  { formats }: EmbeddedScript,
  placement: Placement,
): Omit<ScriptDiagnostic, 'code' | 'unit' | 'silence'> | null {
  const range = placement.locate(command);
  const relatedRange = related && placement.locate(related.command);
  const edits = (fix?.edits ?? [])
    .filter((edit) => edit !== null)
    .map((edit) => ({
      range: placement.toRange(edit),
      newText: formats.some(({ from }) => from === edit.from)
        ? edit.newText.replaceAll('%', '%%')
        : edit.newText,
    }));
  return (
    range && {
      range,
      message,
      related: relatedRange ? { range: relatedRange, message: related.message } : null,
      fix: fix?.edits.length === edits.length ? { title: fix.title, edits } : null,
    }
  );
}

/** A line that begins inside the script takes a shell comment, and any other a Go comment. */
function silencingFix(
  code: string,
  { line }: TextRange,
  script: EmbeddedScript,
  placement: Placement,
): ScriptDiagnostic['fix'] {
  // A comment would cut a continued command in two.
  if (/\\\r?$/.test(placement.lines[line - 2] ?? '')) return null;
  const start = placement.lineStart(line);
  const isShell = script.text.origins.some((origin) => origin?.from === start);
  const comment = isShell ? silencingComment(code) : silencingComment(code).replace('#', '//');
  const newText = `${/^\s*/.exec(placement.lines[line - 1] ?? '')?.[0]}${comment}\n`;
  return {
    title: `Silence ${code} here`,
    edits: [{ range: placement.toRange({ from: start, to: start }), newText }],
  };
}
