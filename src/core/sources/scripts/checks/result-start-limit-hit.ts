import { predict } from '../../../systemd';
import { does, commandLine, programName, wants } from '../actions';
import type { Command } from '../shell/flow';
import type { UnitScript } from '../unit-script';
import { capture, concat } from '../traced';
import { replacing, type ScriptCheck } from './check';

const RESULT = /(start-limit-hit)/d;
const OTHER_RESULT = /exit-code|timeout|watchdog|signal|protocol|core-dump|repeated too quickly/;

export const resultStartLimitHit: ScriptCheck = {
  code: 'result-start-limit-hit',
  check: (script) =>
    script.commands.flatMap((command) => {
      if (
        !wants(command, RESULT) ||
        !isAboutUnit(script, command) ||
        acceptsOthers(script, command)
      )
        return [];
      if (!followsCrashes(script, command)) return [];
      const behaviour = script.faultAt(command)?.behaviour;
      const results = new Set(
        script
          .budgetsAt(command)
          .map(({ settings }) => behaviour && predict(settings, behaviour).result),
      );
      const result = results.size === 1 ? [...results][0] : null;
      if (result === 'success') return [];
      const edits = result && [replacing(capture(concat(command.words), RESULT), result)];
      return {
        command,
        message: `After a crash loop ${script.unit.name} keeps the result of its last run (${result ?? 'such as exit-code'}), never start-limit-hit. Assert ActiveState=failed and the journal line "Start request repeated too quickly".`,
        fix: edits ? { title: `Expect Result=${result}`, edits } : undefined,
      };
    }),
};

function isAboutUnit(script: UnitScript, command: Command): boolean {
  const asked = script
    .before(command)
    .findLast(
      (each) => programName(each) === 'systemctl' && /Result|status/.test(commandLine(each)),
    );
  return !!asked && does(asked, script.unit.name, 'show', 'status');
}

function acceptsOthers({ commands }: UnitScript, command: Command): boolean {
  const { parent } = command.node;
  const alternatives = commands.filter(
    (each) => each === command || (parent?.type === 'list' && each.node.parent === parent),
  );
  return alternatives.some((each) => wants(each, OTHER_RESULT));
}

/** Restarts by hand of a healthy unit, and clean exits, do end in `start-limit-hit`. */
function followsCrashes(script: UnitScript, command: Command): boolean {
  const { name } = script.unit;
  const earlier = script.before(command);
  const kills = (each: Command): boolean =>
    (does(each, name, 'kill') || /^p?kill$/.test(programName(each))) &&
    /KILL|ABRT|SEGV|-9\b/.test(commandLine(each));
  if (earlier.some(kills)) return true;
  const restartsOnSuccess = /^(?:always|on-success)$/.test(
    script.budgetsAt(command)[0]!.settings.Restart,
  );
  const fault = script.faultAt(command);
  if (fault) return fault.behaviour !== null || !restartsOnSuccess;
  const starts = earlier.filter((each) => does(each, name, 'start', 'restart'));
  const isByHand = starts.length > 1 || starts.some(({ loops }) => loops.length > 0);
  return (
    !restartsOnSuccess && !isByHand && script.failedChecks().some(({ loops }) => loops.length > 0)
  );
}
