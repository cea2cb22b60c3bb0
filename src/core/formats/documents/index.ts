import type { Format } from '../format';
import { clusterDumpFormat } from './cluster-dump';
import { intervalsFormat } from './intervals';
import { jobFormat } from './prow';
import { ginkgoJsonFormat } from './reports/ginkgo-json';
import { goTestFormat } from './reports/go-test';
import { junitFormat } from './reports/junit';
import { pytestFormat } from './reports/pytest';
import { resourceFormats } from './resources';
import { ignoringColour } from './syntax/colour';

export { stripAnsi } from '../log/scan/ansi';
export { bodyIn, groupIn, objectDocuments, ownerIn, withoutCredentials } from './digest';
export type { ObjectDigest } from './digest';
export { kindByShape } from './object-reader';
export { type Item, splitterFor } from './syntax';
export { containerIn, toKubeEvent, firstSeen, lastSeen, toEvent } from './events';
export type { KubeEvent, ObjectReference } from './events';
export { type Interval, intervalDocuments } from './intervals';
export { jobDocuments, type JobMetadata } from './prow';
export { parseGinkgoStamp, readGinkgoTimeline } from './reports/ginkgo';
export * from './reports/observations';
export { type Passage, passageLines, passageText } from './reports/passages';
export { splitPytestId } from './reports/pytest';
export { parseStamp, suiteDocuments, tidyFailure } from './reports/suite';
export type { Outcome, ReportedCase, ReportedSuite, Stamp } from './reports/suite';
export { parseYaml } from './syntax/yaml';

export const documentFormats: Format[] = [
  ignoringColour(jobFormat),
  ignoringColour(intervalsFormat),
  goTestFormat,
  ignoringColour(ginkgoJsonFormat),
  ignoringColour(pytestFormat),
  clusterDumpFormat,
  ...resourceFormats.map(ignoringColour),
  ignoringColour(junitFormat),
];
