import type { Format } from '../format';

export const journalFormats: Format[] = [];
