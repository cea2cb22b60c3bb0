// The small build of zod: the full one would add to every command's start-up.
import * as z from 'zod/mini';
import { en } from 'zod/locales';
import { InputError } from '../model/errors';

export const count = z.number().check(z.minimum(0));
export const limit = z.union([count, z.literal(Infinity)]);
export const range = z.object({ from: z.number(), to: z.number() });
export const position = { file: z.string(), line: z.number() };
export const optionalText = z.optional(z.string());
export const optionalTexts = z.optional(z.array(z.string()));
export const place = { cluster: optionalText, namespace: optionalText };
export const scope = { ...place, namespace: z.nullish(z.string()), kind: optionalText };
export const address = z.object({
  ...{ kind: z.string(), namespace: z.nullable(z.string()), name: z.string() },
  ...{ cluster: optionalText, group: optionalText, uid: optionalText, node: optionalText },
  time: z.nullish(z.number()),
});
export const selection = { query: z.string(), range: z.optional(range) };
export const workspace = {
  sourceRoots: optionalTexts,
  signatureFiles: optionalTexts,
  installPaths: z.optional(z.record(z.string(), z.string())),
};
export const sharing = { ...workspace, anonymize: z.boolean() };

/** Throws an `InputError` that names each field at fault. */
export function parseRequest<Request>(
  name: string,
  schema: z.ZodMiniType<Request>,
  given: unknown,
): Request {
  const result = schema.safeParse(given, { error: en().localeError });
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new InputError(`Bad arguments to ${name}. ${faults.join('; ')}`);
}
