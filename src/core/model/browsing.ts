import type { Span } from './charts';
import type { Severity } from './findings';
import type { ObjectReply, ObjectSummary } from './objects';
import type { Instant, Position, TimeRange } from './records';
import type { ObjectAddress, Subject } from './subjects';

/** What is left out is not narrowed. A null `namespace` is what lives in none. */
export interface ObjectScope {
  cluster?: string;
  namespace?: string | null;
  kind?: string;
}

export interface Paged<Item> {
  /** With those beyond the limit. */
  total: number;
  /** Those in trouble first. */
  items: Item[];
}

/** The objects of one cluster, namespace or kind. A name that was used again counts once. */
export interface ObjectGroup {
  name: string | null;
  count: number;
  troubled: number;
  worst: Severity | null;
}

export interface ListedObject {
  address: ObjectAddress;
  /** It was unwell when last seen, or a finding is about it. */
  trouble: { severity: Severity; text: string } | null;
}

export interface ObjectRow extends ListedObject {
  /** As last seen, in a few words. */
  status: string | null;
  deleted: Instant | null;
}

export interface ObjectLinksRequest {
  texts: string[];
  /** What the texts are known to be about. It settles which namespace a bare name is in. */
  about: Subject[];
  time?: Instant | null;
  /** Where the texts were read, which tells their cluster. */
  file?: string;
}

export interface ObjectLinks {
  /** Those of `about` that are on record, then what the texts name. */
  objects: ObjectAddress[];
  /** For each text, where it names which of `objects`. */
  links: { from: number; to: number; object: number }[][];
}

/** One object on the clock. */
export interface ObjectLanes {
  address: ObjectAddress;
  phases: Span[];
  /** The stretches in which a condition was bad. */
  conditions: Span[];
  changes: Span[];
  /** Warning Events and containers' exits. */
  events: Span[];
}

export interface FindingLanes {
  /** The finding, and those that led to it. */
  findings: (Span & { findingId: string })[];
  tests: Span[];
  objects: (ObjectLanes & { isSubject: boolean })[];
  /** How many objects have no lanes, for want of room. */
  leftOut: number;
  /** From the first of its tests and findings to the last. */
  range: TimeRange | null;
}

export interface ObjectPage {
  object: ObjectSummary;
  findings: ObjectReply['findings'];
  lanes: ObjectLanes;
  /** All that bore its name, oldest first, if it is not the only one. */
  namesakes: (Pick<ObjectSummary, 'created' | 'deleted'> & {
    address: ObjectAddress;
    isShown: boolean;
  })[];
}

/** What the editor asks in order to walk a cluster. */
export interface BrowsingRequests {
  objectGroups(
    request: ObjectScope & { by: keyof ObjectScope; limit: number },
    signal?: AbortSignal,
  ): Promise<Paged<ObjectGroup>>;
  objectRows(
    request: ObjectScope & { limit: number },
    signal?: AbortSignal,
  ): Promise<Paged<ObjectRow>>;
  /** Each word is part of a name or a namespace, or is a kind as kubectl takes it. */
  findObjects(
    request: { text: string; limit: number },
    signal?: AbortSignal,
  ): Promise<Paged<ListedObject>>;
  objectPage(request: ObjectAddress, signal?: AbortSignal): Promise<ObjectPage | null>;
  /** The object as one line of the run shows it, less what changes with every write. */
  objectBody(
    request: { address: ObjectAddress; at: Position },
    signal?: AbortSignal,
  ): Promise<{ body: object; partial: boolean } | null>;
  objectLinks(request: ObjectLinksRequest, signal?: AbortSignal): Promise<ObjectLinks>;
  findingLanes(
    request: { findingId: string; limit: number },
    signal?: AbortSignal,
  ): Promise<FindingLanes | null>;
}
