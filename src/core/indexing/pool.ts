import { errorMessage } from '../model/errors';
import { CacheWriteError } from '../artifacts';
import { UNREADABLE } from '../store/layout';
import { emptyPart } from '../store/part-writer';
import type { Task, TaskResult } from './index-part';
import type { Lane } from './lanes';

interface Job {
  task: Task;
  onRead(bytes: number): void;
  resolve(result: TaskResult): void;
  reject(error: unknown): void;
}

/** Small files travel together, to spare a message each. */
const GROUP_BYTES = 2 << 20;
const GROUP_FILES = 128;
const ASSUMED_COMPRESSION = 10;

export function expectedBytes({ artifact, range }: Task): number {
  const { start, end } = range ?? artifact;
  return (end - start) * (artifact.codecs.length > 0 ? ASSUMED_COMPRESSION : 1);
}

/** Hands tasks to lanes. Urgent ones go first, so that small files give findings early. */
export class Pool {
  private readonly urgent: Job[] = [];
  private readonly later: Job[] = [];
  private readonly idle: Lane[];
  private failure: { error: unknown } | undefined;

  constructor(private readonly lanes: readonly Lane[]) {
    this.idle = [...lanes];
  }

  run(task: Task, urgent: boolean, onRead: Job['onRead']): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      (urgent ? this.urgent : this.later).push({ task, onRead, resolve, reject });
      this.dispatch();
    });
  }

  /** Fails what is queued or under way, and ends the lanes. */
  async close(reason: unknown): Promise<void> {
    this.failure ??= { error: reason };
    this.dispatch();
    await Promise.all(this.lanes.map((lane) => lane.close()));
  }

  private dispatch(): void {
    if (this.failure) {
      for (const job of [this.urgent.splice(0), this.later.splice(0)].flat()) {
        job.reject(this.failure.error);
      }
    }
    while (this.idle.length > 0 && this.urgent.length + this.later.length > 0) {
      const lane = this.idle.pop()!;
      void this.work(lane, takeGroup(this.urgent.length > 0 ? this.urgent : this.later)).then(
        () => {
          this.idle.push(lane);
          this.dispatch();
        },
      );
    }
  }

  private async work(lane: Lane, jobs: Job[]): Promise<void> {
    try {
      const results = await lane.run(
        jobs.map((job) => job.task),
        (index, bytes) => jobs[index]!.onRead(bytes),
      );
      jobs.forEach((job, index) => job.resolve(results[index]!));
    } catch (error) {
      if (error instanceof CacheWriteError) this.failure ??= { error };
      for (const job of jobs) {
        if (this.failure) job.reject(this.failure.error);
        // The lane died. Going one by one finds the file that did it, and saves the others.
        else if (jobs.length > 1) await this.work(lane, [job]);
        else job.resolve(lostResult(error));
      }
    }
  }
}

function takeGroup(queue: Job[]): Job[] {
  let count = 0;
  for (let bytes = 0; count < Math.min(queue.length, GROUP_FILES) && bytes < GROUP_BYTES;) {
    bytes += expectedBytes(queue[count++]!.task);
  }
  return queue.splice(0, count);
}

function lostResult(error: unknown): TaskResult {
  const problems = [{ line: null, message: `Could not be read: ${errorMessage(error)}` }];
  return { formatId: UNREADABLE, lead: '', part: { ...emptyPart(''), problems } };
}
