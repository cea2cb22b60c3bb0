import type { Format } from '../format';

export const unreadFormats: Format[] = [];
