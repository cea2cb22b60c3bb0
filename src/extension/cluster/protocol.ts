import type {
  FindingLanes,
  ObjectLinks,
  ObjectLinksRequest,
  ObjectPage,
} from '../../core/model/browsing';
import type { Dated, HistoryEntry } from '../../core/model/objects';
import type { ObjectAddress } from '../../core/model/subjects';

export interface ObjectHistoryPage extends ObjectPage {
  /** The test that made it. */
  maker: string | null;
  history: HistoryEntry[];
}

/** What the pages may ask about objects. */
export type ClusterRequests = {
  /** `all` folds nothing. */
  object(argument: { address: ObjectAddress; all: boolean }): ObjectHistoryPage | null;
  objectLinks(argument: ObjectLinksRequest): ObjectLinks;
  findingLanes(argument: { findingId: string; limit: number }): FindingLanes | null;
  showObject(argument: ObjectAddress): void;
  /** Opens Go to Object with this text. */
  findObject(argument: { text: string }): void;
  openRevision(argument: { address: ObjectAddress; revision: Dated }): void;
  compareRevisions(argument: { address: ObjectAddress; older: Dated; newer: Dated }): void;
  openPodLog(argument: ObjectAddress): void;
  /** By its name as it is displayed. */
  openTestNamed(argument: { name: string }): void;
};
