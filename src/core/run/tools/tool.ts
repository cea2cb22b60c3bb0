import * as z from 'zod/mini';
import type { RunRequests, Triage, TriageRequest } from '../../model/run';
import type { Disguise } from './disguise';

/** A run as a tool sees it. */
export interface ToolRun {
  requests: RunRequests;
  triage: Triage;
  disguise: Disguise;
}

export interface ToolContext {
  /** With `workspace`, the triage holds places in the source and known failures. */
  open(run: string, workspace?: TriageRequest): Promise<ToolRun>;
  /** The given source tree, or else the caller's. */
  workspace(source: string | undefined): Promise<TriageRequest>;
  signal?: AbortSignal;
}

/** One entry of a list in a reply. Pages are cut between entries. */
export interface Entry {
  list: string;
  value: object;
  /** For an entry of another run than the answer's. */
  disguise?: Disguise;
}

export interface Answer {
  /** Stands on the first page. */
  head: object;
  /** Most telling first. */
  entries: Entry[];
  /** Set when `entries` already begin at the request's offset, and are only some of so many. */
  total?: number;
  /** What to ask next. It holds no text of a run. */
  hint?: string;
  disguise?: Disguise;
}

export interface Tool<Arguments = never> {
  title: string;
  description: string;
  schema: z.ZodMiniType<Arguments & { offset?: number }>;
  answer(given: Arguments, context: ToolContext): Answer | Promise<Answer>;
}

export function defineTool<Shape extends z.core.$ZodLooseShape>(tool: {
  title: string;
  description: string;
  arguments: Shape;
  answer: Tool<z.infer<z.ZodMiniObject<Shape>> & { offset?: number }>['answer'];
}): Tool {
  const offset = wholeNumber(0, 'Where to go on, as the last reply said.');
  // Strict, since a misspelt argument that is ignored would give a plausible wrong answer.
  const schema = z.strictObject({ ...tool.arguments, offset });
  return { ...tool, schema } as unknown as Tool;
}

export function text(description: string): z.ZodMiniString<string> {
  return z.string().check(z.describe(description));
}

export function wholeNumber(
  least: number,
  description: string,
): z.ZodMiniOptional<z.ZodMiniNumberFormat> {
  return z.optional(z.int().check(z.minimum(least), z.maximum(1e9), z.describe(description)));
}

export const runArgument = text('Path of the run: a folder, an archive or one log file.');
export const sourceArgument = z.optional(
  text('Folder of the source code, if it is not the one that you work in.'),
);

export function listed(list: string, values: readonly object[]): Entry[] {
  return values.map((value) => ({ list, value }));
}
