import type * as z from 'zod/mini';
import { parseRequest } from './schemas';

/** One request: what it takes, and how it is answered. */
export interface Row<Request, Reply, Context> {
  schema: z.ZodMiniType<Request>;
  answer(request: Request, context: Context): Reply | Promise<Reply>;
}

export type Requests<Table> = {
  [Name in keyof Table]: Table[Name] extends Row<infer Request, infer Reply, never>
    ? (request: Request) => Promise<Reply>
    : never;
};

export function row<Request, Reply, Context = undefined>(
  schema: z.ZodMiniType<Request>,
  answer: Row<Request, Reply, Context>['answer'],
): Row<Request, Reply, Context> {
  return { schema, answer };
}

/** A function for each row, which checks its argument against the row's schema. */
export function answerFrom<Context, Table extends Record<string, Row<unknown, unknown, Context>>>(
  table: Table,
  context: Context,
): Requests<Table> {
  const methods = Object.entries(table).map(([name, { schema, answer }]) => [
    name,
    async (given: unknown) => answer(parseRequest(name, schema, given), context),
  ]);
  return Object.fromEntries(methods) as Requests<Table>;
}
