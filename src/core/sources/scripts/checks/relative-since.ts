import { does, dropInUnitOf, journalUnitsOf, lineOf, programOf } from '../actions';
import { failsOn } from '../shell/assertions';
import type { Command } from '../shell/flow';
import { textOf, tracedOf } from '../shell/tree';
import type { Story } from '../story';
import { inserting, replacing, type Objection, type ScriptCheck } from './check';

const SINCE =
  /(?:--since[= ]|-S ?)(-\s?\d+ ?[a-z]*|\d+ ?[a-z]+ ago|an? [a-z]+ ago|today|yesterday)/i;

export const relativeSince: ScriptCheck = {
  code: 'relative-since',
  check: (story) =>
    story.commands.flatMap((command) => {
      const window = programOf(command) === 'journalctl' && SINCE.exec(lineOf(command))?.[1];
      const readers = window ? readersOf(story, command) : [];
      if (!window || !readers.some(({ node }) => failsOn(node))) return [];
      const { name } = story.unit;
      const units = journalUnitsOf(command);
      const isAboutUnit =
        units.length > 0
          ? units.includes(name)
          : readers.some(
              (each) =>
                /repeated too quickly|restart counter/.test(lineOf(each)) ||
                lineOf(each).includes(name),
            );
      if (!isAboutUnit) return [];
      return {
        command,
        message: `The window "${window}" reaches back before this test, so an earlier step's lines about ${name} can decide the assertion. Note the time before the test acts, and pass that to --since.`,
        fix: fixOf(story, command),
      };
    }),
};

/** The commands that it is piped to, or that test a variable which holds its output. */
function readersOf(story: Story, command: Command): Command[] {
  const written = textOf(command.node);
  let pipeline = command.node.parent;
  if (pipeline?.type === 'redirected_statement') pipeline = pipeline.parent;
  let holder = command.node.parent;
  while (holder && holder.type !== 'variable_assignment') holder = holder.parent;
  const variable = holder && new RegExp(`\\$\\{?${/^\w+/.exec(textOf(holder))?.[0]}\\b`);
  return story.after(command).filter(({ node }) => {
    if (
      pipeline?.type === 'pipeline' &&
      node.script === pipeline.script &&
      node.from >= pipeline.from &&
      node.to <= pipeline.to
    )
      return true;
    const statement = textOf(
      /^(?:pipeline|redirected_statement)$/.test(node.parent?.type ?? '') ? node.parent! : node,
    );
    return (
      (node.type === 'test_command' && statement.includes(written)) || !!variable?.test(statement)
    );
  });
}

function fixOf(story: Story, command: Command): Objection['fix'] {
  const { name } = story.unit;
  const first = story
    .before(command)
    .find((each) => dropInUnitOf(each) === name || does(each, name, 'start', 'restart', 'kill'));
  const anchor = first && (first.callers[0] ?? first.node);
  if (anchor?.script !== command.node.script) return undefined;
  const words = command.node.children;
  const index = words.findIndex((word) => /^(?:--since|-S)/.test(textOf(word)));
  const isJoined = !/^(?:--since|-S)$/.test(index < 0 ? '' : textOf(words[index]!));
  const word = words[isJoined ? index : index + 1];
  return {
    title: 'Read the journal from when the test began',
    edits: [
      inserting(anchor, 'test_began=$(date +%s)'),
      replacing(word && tracedOf(word), `${isJoined ? '--since ' : ''}@$test_began`),
    ],
  };
}
