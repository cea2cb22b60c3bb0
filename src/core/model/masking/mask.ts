/** Stands where a credential was. It needs no escaping, so JSON that holds it stays JSON. */
export const MASK = '[redacted]';
