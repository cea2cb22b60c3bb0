import path from 'node:path';
import type * as vscode from 'vscode';

export interface SampleRun {
  path: string;
  name: string;
  description: string;
}

const FOLDER = path.join('media', 'sample');
/** The extension's folder changes its name with every version. */
const INSTALLED = /[\\/]inquest\.inquest-[^\\/]+[\\/]media[\\/]sample[\\/]([^\\/]+)$/;

export function sampleRuns(
  context: Pick<vscode.ExtensionContext, 'asAbsolutePath'>,
): Record<'recorded' | 'madeUp', SampleRun> {
  return {
    recorded: {
      path: context.asAbsolutePath(path.join(FOLDER, 'lab-run.tar.xz')),
      name: 'Sample run',
      description: 'a job recorded on a real cluster',
    },
    madeUp: {
      path: context.asAbsolutePath(path.join(FOLDER, 'run')),
      name: 'Made-up run',
      description: 'shutdowns, slow calls, etcd and systemd',
    },
  };
}

/** The sources that the findings of both samples point to. */
export function sampleSources(context: vscode.ExtensionContext): string {
  return context.asAbsolutePath(path.join(FOLDER, 'workspace'));
}

/** Points the samples of an earlier version at this one's. */
export function followSamples(
  context: Pick<vscode.ExtensionContext, 'asAbsolutePath'>,
  paths: readonly string[],
): string[] {
  const followed = paths.map((runPath) => {
    const name = INSTALLED.exec(runPath)?.[1];
    return name ? context.asAbsolutePath(path.join(FOLDER, name)) : runPath;
  });
  return [...new Set(followed)];
}

/** Windows spells a drive letter in two ways, which a relative path does not. */
export function sampleAt(context: vscode.ExtensionContext, runPath: string): SampleRun | undefined {
  return Object.values(sampleRuns(context)).find(
    (sample) => runPath !== '' && path.relative(sample.path, runPath) === '',
  );
}
