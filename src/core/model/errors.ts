/** The user's input is at fault. The message is one line that names the file and the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A query that cannot be run. `start` and `end` are offsets into its text. */
export class QueryError extends InputError {
  override name = 'QueryError';

  constructor(
    message: string,
    readonly start: number,
    readonly end: number,
  ) {
    super(message);
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
