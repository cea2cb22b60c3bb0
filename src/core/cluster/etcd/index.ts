export type { Pass } from './controller-log';
export type { MachineState } from './machines';
export { isAbout, type MemberEvent } from './member-log';
export * from './members';
export * from './quorum-loss';
export * from './storage';
