export {
  apiSummaryDocuments,
  Families,
  loadTestDocuments,
  startupDocuments,
  usageDocuments,
} from '../../formats/measurements';
export * from './failures';
export * from './limits';
export * from './reported';
export * from './scrapes';
export * from './table';
