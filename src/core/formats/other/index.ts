import type { Format } from '../format';

export const otherFormats: Format[] = [];
