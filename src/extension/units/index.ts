import type { Services } from '../api';

export const registerUnits: (services: Services) => void = () => undefined;
