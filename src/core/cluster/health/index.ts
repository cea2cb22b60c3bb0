export { findChange, findDeletion, findEditBefore, findScaleToZero } from './changes';
export { isBackingOff, listComplaints, type Complaint } from './complaints';
export * from './fields';
export * from './progress';
export { findTroubles, mergeTroubles, spanning, type Trouble } from './troubles';
export { findNetworkPods } from './network';
export { awaitsConfig, parseMissing } from './missing';
