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

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: string } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

const DISK_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  ENOENT: 'it does not exist',
  ENOTDIR: 'a file stands where its path needs a folder',
  ELOOP: 'its links form a loop',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
};

export function diskCause(error: unknown): string {
  return DISK_CAUSES[errorCode(error) ?? ''] ?? errorMessage(error);
}
