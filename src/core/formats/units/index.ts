import type { Format } from '../format';

export const unitFormats: Format[] = [];
