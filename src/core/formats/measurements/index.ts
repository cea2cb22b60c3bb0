import type { Format } from '../format';

export const measurementFormats: Format[] = [];
