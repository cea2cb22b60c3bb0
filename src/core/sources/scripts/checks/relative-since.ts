import { does, dropInUnit, journalUnits, commandLine, programName } from '../actions';
import { failsOn } from '../shell/assertions';
import type { Command } from '../shell/flow';
import { nodeText, tracedText } from '../shell/tree';
import type { UnitScript } from '../unit-script';
import { inserting, replacing, type Objection, type ScriptCheck } from './check';

const SINCE =
  /(?:--since[= ]|-S ?)(-\s?\d+ ?[a-z]*|\d+ ?[a-z]+ ago|an? [a-z]+ ago|today|yesterday)/i;

export const relativeSince: ScriptCheck = {
  code: 'relative-since',
  check: (script) =>
    script.commands.flatMap((command) => {
      const window = programName(command) === 'journalctl' && SINCE.exec(commandLine(command))?.[1];
      const readers = window ? findReaders(script, command) : [];
      if (!window || !readers.some(({ node }) => failsOn(node))) return [];
      const { name } = script.unit;
      const units = journalUnits(command);
      const isAboutUnit =
        units.length > 0
          ? units.includes(name)
          : readers.some(
              (each) =>
                /repeated too quickly|restart counter/.test(commandLine(each)) ||
                commandLine(each).includes(name),
            );
      if (!isAboutUnit) return [];
      return {
        command,
        message: `The window "${window}" reaches back before this test, so an earlier step's lines about ${name} can decide the assertion. Note the time before the test acts, and pass that to --since.`,
        fix: proposeFix(script, command),
      };
    }),
};

/** The commands that it is piped to, or that test a variable which holds its output. */
function findReaders(script: UnitScript, command: Command): Command[] {
  const written = nodeText(command.node);
  let pipeline = command.node.parent;
  if (pipeline?.type === 'redirected_statement') pipeline = pipeline.parent;
  let holder = command.node.parent;
  while (holder && holder.type !== 'variable_assignment') holder = holder.parent;
  const variable = holder && new RegExp(`\\$\\{?${/^\w+/.exec(nodeText(holder))?.[0]}\\b`);
  return script.after(command).filter(({ node }) => {
    if (
      pipeline?.type === 'pipeline' &&
      node.script === pipeline.script &&
      node.from >= pipeline.from &&
      node.to <= pipeline.to
    )
      return true;
    const statement = nodeText(
      /^(?:pipeline|redirected_statement)$/.test(node.parent?.type ?? '') ? node.parent! : node,
    );
    return (
      (node.type === 'test_command' && statement.includes(written)) || !!variable?.test(statement)
    );
  });
}

function proposeFix(script: UnitScript, command: Command): Objection['fix'] {
  const { name } = script.unit;
  const first = script
    .before(command)
    .find((each) => dropInUnit(each) === name || does(each, name, 'start', 'restart', 'kill'));
  const anchor = first && (first.callers[0] ?? first.node);
  if (anchor?.script !== command.node.script) return undefined;
  const words = command.node.children;
  const index = words.findIndex((word) => /^(?:--since|-S)/.test(nodeText(word)));
  const isJoined = !/^(?:--since|-S)$/.test(index < 0 ? '' : nodeText(words[index]!));
  const word = words[isJoined ? index : index + 1];
  return {
    title: 'Read the journal from when the test began',
    edits: [
      inserting(anchor, 'test_began=$(date +%s)'),
      replacing(word && tracedText(word), `${isJoined ? '--since ' : ''}@$test_began`),
    ],
  };
}
