import path from 'node:path';
import { InputError, errorMessage } from '../../model/errors';
import type { OpenOptions, Run, Triage } from '../../model/run';
import { guard } from '../../model/secrets';
import { shorten } from '../../model/text';
import type { ToolCall, ToolReply } from '../../model/tools';
import { openRun } from '../open-run';
import { parseRequest } from '../schemas';
import { standalone } from '../standalone';
import { TOOLS } from '.';
import { Disguise } from './disguise';
import { writeReply } from './reply';
import type { ToolContext, ToolRun } from './tool';

const OPEN_RUNS = 2;
const IDLE_MS = 300_000;
const ERROR_LENGTH = 1500;

/** Answers agents' calls one at a time, and keeps the last runs open for the next. */
export class Toolbox {
  /** Last used last. */
  private readonly runs = new Map<string, { run: Run; triage: Triage }>();
  /** They outlive a run's closing, so that a placeholder keeps its meaning. */
  private readonly disguises = new Map<string, { fingerprint: string; disguise: Disguise }>();
  private last: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly options: Pick<OpenOptions, 'cacheDir' | 'cacheLimitBytes'>) {}

  /** Never rejects: whatever goes wrong is a reply that names the cause. */
  call(call: ToolCall, signal?: AbortSignal): Promise<ToolReply> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    return (this.last = this.last
      .then(async () => ({ text: await this.answer(call, signal), isError: false }))
      .catch((error: unknown) => ({
        text: shorten(guard(errorMessage(error)), ERROR_LENGTH),
        isError: true,
      })));
  }

  async close(): Promise<void> {
    await (this.last = this.last.then(() => this.keepOnly(0)));
  }

  private async answer(call: ToolCall, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    const { name } = call;
    if (!Object.hasOwn(TOOLS, name)) {
      throw new InputError(`There is no tool "${name}". Use ${Object.keys(TOOLS).join(', ')}.`);
    }
    const tool = TOOLS[name]!;
    const given = parseRequest<{ offset?: number }>(name, tool.schema, call.arguments ?? {});
    const context: ToolContext = {
      signal,
      workspace: async (folder) =>
        folder === undefined
          ? call.workspace
          : standalone.sourceTree({ folder, argumentName: 'source' }),
      open: async (runPath, workspace) => {
        const opened = await this.open(runPath, call.anonymize, signal);
        if (workspace) opened.triage = await opened.requests.triage(workspace, signal);
        return opened;
      },
    };
    return writeReply(name, await tool.answer(given as never, context), given.offset);
  }

  private async open(given: string, anonymize: boolean, signal?: AbortSignal): Promise<ToolRun> {
    // An empty path would be the current folder.
    if (given.trim() === '') throw new InputError('Give the path of a run.');
    const runPath = path.resolve(given);
    let kept = this.runs.get(runPath);
    let freshness = await kept?.run.freshness({}, signal);
    this.runs.delete(runPath);
    if (!kept || freshness?.change !== 'none') {
      await kept?.run.close();
      await this.keepOnly(OPEN_RUNS - 1);
      kept = await this.load(runPath);
      freshness = await kept.run.freshness({});
    }
    this.runs.set(runPath, kept);
    const { run: requests, triage } = kept;
    if (!anonymize) return { requests, triage, disguise: Disguise.NONE };
    const { fingerprint } = freshness;
    if (this.disguises.get(runPath)?.fingerprint !== fingerprint) {
      this.disguises.set(runPath, {
        fingerprint,
        disguise: await Disguise.forRun(requests, triage),
      });
    }
    return { requests, triage, disguise: this.disguises.get(runPath)!.disguise };
  }

  /** It is not cancelled: a client that has timed out will ask again, and then finds the index made. */
  private async load(runPath: string): Promise<{ run: Run; triage: Triage }> {
    const run = await openRun(runPath, this.options);
    try {
      return { run, triage: await run.triage({}) };
    } catch (error) {
      await run.close();
      throw error;
    }
  }

  private async keepOnly(count: number): Promise<void> {
    for (const [runPath, { run }] of this.runs) {
      if (this.runs.size <= count) return;
      this.runs.delete(runPath);
      await run.close();
    }
  }
}
