import type { Format } from '../format';

export const logFormats: Format[] = [];
