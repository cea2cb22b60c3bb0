import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { median } from '../../src/core/model/collections';
import {
  computeBudget,
  budgetOfDump,
  diskFiles,
  predict,
  readDumps,
  reportedSettings,
  rootTree,
  simulate,
  UPSTREAM,
} from '../../src/core/systemd';
import { inquestJson, sample } from './support';

const scratch = mkdtempSync(path.join(tmpdir(), 'inquest-systemd-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const read = (...parts) => readFileSync(sample('systemd', ...parts), 'utf8');

/** Every case with the prefix, on every version that it was recorded on. */
function recordings(prefix) {
  return readdirSync(sample('systemd'))
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => {
      const expected = JSON.parse(read(name, 'expected.json'));
      const root = path.join(scratch, name);
      cpSync(sample('systemd', name, 'root'), root, { recursive: true });
      for (const [link, target] of Object.entries(expected.symlinks ?? {})) {
        mkdirSync(path.dirname(path.join(root, link)), { recursive: true });
        symlinkSync(target, path.join(root, link));
      }
      const versions = { [expected.systemd]: expected, ...expected.otherVersions };
      return Object.entries(versions).map(([version, truth]) => ({
        name,
        root,
        unit: expected.unit,
        version: Number(version),
        truth,
        allFormats: expected.allFormats,
      }));
    });
}

/** Reads the arguments of the stand-in service, which the samples' README describes. */
function behaviourOf(settings) {
  const behaviour = { missesWatchdog: true };
  let elapsed = 0;
  for (const argument of settings.ExecStart[0].split(' ').slice(1)) {
    const [action, value] = argument.split(':');
    if (action === 'ignore') behaviour.outlives = value.split(',');
    else if (action === 'sleep') elapsed += Number(value);
    else if (action === 'ready') behaviour.readyAfterSec = elapsed;
    else if (action === 'exit') behaviour.exit = { afterSec: elapsed, status: Number(value) };
    else if (action !== 'hang') throw new Error(`Unknown action ${argument}`);
  }
  if (settings.ExecStopPost[0]?.endsWith('hang')) behaviour.hungCommand = 'ExecStopPost';
  return behaviour;
}

// A reload is not instant, and six of them lengthen the time for which a scenario watched.
const RELOAD_SEC = 0.1;

function stepsOf(script) {
  const unrolled = script.replace(/for i in \$\(seq (\d+)\); do([^]*?)done/g, (_, count, body) =>
    body.repeat(count),
  );
  return [...unrolled.matchAll(/sleep ([\d.]+)|systemctl ([\w-]+)( --no-block)?/g)].flatMap(
    ([, sec, verb, noBlock]) => {
      if (sec) return { do: 'sleep', sec: Number(sec) };
      if (verb === 'daemon-reload') return [{ do: verb }, { do: 'sleep', sec: RELOAD_SEC }];
      return { do: verb, noBlock: Boolean(noBlock) };
    },
  );
}

describe('effective values', () => {
  it.each(recordings('values-'))('$name on $version', ({ root, unit, version, truth }) => {
    const result = inquestJson('unit', unit, '--root', root, '--systemd', String(version));
    const { loadState, fragmentPath, dropInPaths, effective } = truth;
    expect(result).toMatchObject({ unit, loadState, fragmentPath, dropInPaths });
    expect(result.effective).toEqual(effective);

    const warnedLines = truth.warnings.flatMap((warning) => /^\/\S+:\d+/.exec(warning) ?? []);
    const ignoredLines = result.diagnostics
      .filter(({ code }) =>
        /^(bad-|misplaced-|unsupported-|trailing-|swallowed-|misspelled-)/.test(code),
      )
      .map(({ file, line }) => `${file}:${line}`);
    expect(ignoredLines.sort()).toEqual(warnedLines.sort());
  });
});

const runs = recordings('run-').filter(({ name }) => name !== 'run-on-the-boundary');
const budgetIn = ({ unit, root, version }) =>
  computeBudget({ name: unit, tree: rootTree(root, diskFiles) }, { ...UPSTREAM, version });

describe('the simulator', () => {
  it.each(runs)('$name on $version', (run) => {
    const { measured } = run.truth;
    const budget = budgetIn(run);
    const behaviour = behaviourOf(budget.settings);
    const steps = stepsOf(read(run.name, 'scenario.sh'));
    const seen = simulate(budget, behaviour, steps);

    expect({
      starts: seen.starts.length,
      refusedStarts: seen.refusals.length,
      reachedFailed: seen.state === 'failed',
      NRestarts: seen.restartCounter,
      Result: seen.result,
      onFailureFired: seen.onFailureFired,
    }).toEqual({
      starts: measured.starts,
      refusedStarts: measured.refusedStarts,
      reachedFailed: measured.reachedFailed,
      NRestarts: measured.NRestarts,
      Result: measured.Result,
      onFailureFired: measured.onFailureFired,
    });

    const outcome = predict(budget.settings, behaviour);
    const gaps = seen.starts.slice(1).map((start, index) => start - seen.starts[index]);
    expect(Math.abs(median(gaps) - measured.cycleSec)).toBeLessThanOrEqual(outcome.slackSec);
    // A gap that a script cuts short also depends on how long its commands took.
    const isLeftAlone = steps.length === 2;
    for (const [index, gap] of isLeftAlone ? gaps.entries() : []) {
      expect(Math.abs(gap - measured.startGapsSec[index])).toBeLessThanOrEqual(outcome.slackSec);
    }
    if (isLeftAlone && outcome.verdict !== 'marginal') {
      expect(outcome.failedAfterSec !== null).toBe(measured.reachedFailed);
    }
    if (isLeftAlone && outcome.verdict === 'fails') {
      expect(measured.firstRefusalSec).toBeGreaterThanOrEqual(outcome.failedAfterSec.least);
      expect(measured.firstRefusalSec).toBeLessThanOrEqual(outcome.failedAfterSec.most);
    }
  });
});

describe('what systemctl printed', () => {
  const captured = runs.filter(({ allFormats, version }) => allFormats && version !== 254);
  it.each(captured.flatMap((run) => ['show', 'cat'].map((verb) => ({ ...run, verb }))))(
    '$verb of $name on $version',
    ({ name, unit, version, verb, truth }) => {
      const [dump] = readDumps(read(name, 'captured', String(version), `systemctl-${verb}.txt`));
      const budget = budgetOfDump(
        dump,
        'dump.txt',
        verb === 'cat' ? { ...UPSTREAM, version } : UPSTREAM,
      );
      const effective = reportedSettings(budget).map((key) => [
        key,
        budget.settings[key] === Infinity ? 'infinity' : budget.settings[key],
      ]);
      expect(budget.name).toBe(unit);
      expect(Object.fromEntries(effective)).toEqual(truth.effective);
    },
  );
});

describe('the localdns incident', () => {
  const mode = (name, wanted, ...options) =>
    inquestJson(
      'unit',
      sample('systemd', name, 'root/etc/systemd/system/localdns.service'),
      ...options,
    ).modes.find((each) => each.mode === wanted);

  it.each([
    ['run-localdns-hung-122', 'hung-start', 'ubuntu-24.04', 122, 'fails'],
    ['run-localdns-hung-122', 'hung-start', 'azurelinux-3', 107, 'fails'],
    ['run-localdns-hung-107', 'hung-start', 'upstream', 107, 'fails'],
    ['run-localdns-hung-153', 'hung-start', 'azurelinux-3', 152, 'loops'],
    ['run-localdns-hung-stop-post', 'hung-stop-post', 'ubuntu-24.04', 152, 'loops'],
  ])('%s: %s on %s is %d s and %s', (name, wanted, profile, cycleSec, verdict) => {
    expect(mode(name, wanted, '--profile', profile)).toMatchObject({ cycleSec, verdict });
  });

  it.each(['run-on-the-boundary', 'run-under-on-paper-over-in-practice'])(
    'calls %s marginal',
    (name) => {
      const { modes } = inquestJson('unit', 'x', '--root', sample('systemd', name, 'root'));
      expect(modes[0]).toMatchObject({ mode: 'fast-exit', verdict: 'marginal' });
    },
  );
});
