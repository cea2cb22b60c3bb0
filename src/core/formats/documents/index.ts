import type { Format } from '../format';

export const documentFormats: Format[] = [];
