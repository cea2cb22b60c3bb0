import type { Services } from '../api';

export const registerScripts: (services: Services) => void = () => undefined;
