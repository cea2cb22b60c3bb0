import type { Services } from '../api';

export const registerAnnotations: (services: Services) => void = () => undefined;
