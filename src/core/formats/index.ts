import { auditFormats } from './audit';
import { documentFormats } from './documents';
import type { Format } from './format';
import { journalFormats } from './journal';
import { logFormats } from './log';
import { measurementFormats } from './measurements';
import { otherFormats } from './other';
import { unitFormats } from './units';
import { unreadFormats } from './unread';

/** The first to recognise a file reads it. Any text is a log, so logs come last. */
export const formats: readonly Format[] = [
  ...unreadFormats,
  ...auditFormats,
  ...journalFormats,
  ...documentFormats,
  ...measurementFormats,
  ...unitFormats,
  ...otherFormats,
  ...logFormats,
];
