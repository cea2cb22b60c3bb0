import { stringAt } from './collections';
import type { FullRecord } from './records';

/** A record's message and, under a request that failed, what the server answered. */
export function messageWithRefusal({ message, code = 0, fields }: FullRecord): string {
  const refusal = code >= 400 && stringAt(fields, 'responseStatus', 'message');
  return refusal ? `${message}\n${refusal}` : message;
}
