import type { Format } from '../format';

export const auditFormats: Format[] = [];
