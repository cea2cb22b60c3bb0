import type { Services } from '../api';

export const registerSharing: (services: Services) => void = () => undefined;
