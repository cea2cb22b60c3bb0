import type { Tone } from './charts';
import type { Json, Severity } from './findings';
import type { Instant, Position } from './records';
import type { ObjectAddress, Subject } from './subjects';

export interface ObjectRequest {
  /** As kubectl takes it. Without one, the reply holds only the overviews. */
  kind?: string;
  name?: string;
  namespace?: string;
  cluster?: string;
  at?: Instant;
}

export interface ObjectReply {
  objects: ObjectSummary[];
  /** One for each cluster, when no kind was asked for. */
  overviews: Overview[];
  /** Those that `objects` name. */
  findings: { id: string; severity: Severity; title: string; time: Instant | null }[];
}

export interface ObjectSummary {
  kind: string;
  namespace: string | null;
  name: string;
  uid: string | null;
  /** '' in a run of one cluster. */
  cluster: string;
  created: Instant | null;
  deleted: Instant | null;
  unwell: boolean;
  /** What `kubectl get` would print, by title. */
  columns: Record<string, string>;
  /** Ids of the findings about it or about what it owns. */
  findings: string[];
  /** Given when it was asked for by name. */
  detail?: ObjectDetail;
}

/** Each list is oldest first. */
export interface ObjectTrace {
  revisions: Revision[];
  /** Writes left out because they changed only heartbeats and versions. */
  foldedRevisions: number;
  events: ObjectEvent[];
  conditions: ConditionChange[];
  exits: ContainerExit[];
}

export interface ObjectDetail extends ObjectTrace {
  related: RelatedObject[];
  /** The test that made it, or made its topmost owner. */
  madeBy: (Position & { test: string }) | null;
  /** A pod's log files, in the order in which they were written. */
  logs: string[];
  /** Null if it did not exist at the time, or no body is on record. */
  state: Record<string, Json> | null;
  /** Where `state` was read. A partial one was rebuilt from a printout or a request. */
  stateFrom: (Dated & { partial: boolean }) | null;
}

export interface Dated extends Position {
  time: Instant | null;
}

export interface Revision extends Dated {
  /** An audited verb, or `observed` for a dump or a printout. */
  verb: string;
  subresource: string | null;
  user: string | null;
  agent: string | null;
  test: string | null;
  changes: FieldChange[];
  /** `unknown`: the audit level kept no body. `first`: there is no earlier body to compare with. */
  content: 'compared' | 'first' | 'unknown';
}

/** An absent value is null. */
export interface FieldChange {
  path: string;
  from: Json;
  to: Json;
}

/** Its `time` is when it first happened. */
export interface ObjectEvent extends Dated {
  reason: string;
  message: string;
  warning: boolean;
  count: number;
  last: Instant | null;
  estimated: boolean;
}

export interface ConditionChange extends Dated {
  type: string;
  status: string;
  reason: string | null;
  message: string | null;
  bad: boolean;
}

export interface ContainerExit extends Dated {
  container: string | null;
  code: number | null;
  reason: string | null;
}

/** One line of an object's history, with the lines that go below it. */
export interface HistoryEntry extends Partial<Dated> {
  time: Instant | null;
  estimated?: boolean;
  type: 'revision' | 'event' | 'condition' | 'exit' | 'finding';
  text: string;
  below: string[];
  tone: Tone;
  /** With only the changes that are worth telling, and how often it was repeated. */
  revision?: Revision & { repeats: number };
  findingId?: string;
}

export interface RelatedObject extends ObjectAddress {
  /** `owner`, `owns`, `runs`, `same finding`, or what it is needed as, such as `node` or `secret`. */
  relation: string;
  /** False for what is named but appears nowhere else in the run. */
  onRecord: boolean;
  note: string | null;
}

/** What a cluster was, and whether it was well when last seen. */
export interface Overview {
  cluster: string;
  version: string | null;
  platform: string | null;
  nodes: (Position & {
    name: string;
    roles: string[];
    version: string | null;
    status: string;
    problems: string[];
  })[];
  operators: (Position & { name: string; version: string | null; problems: string[] })[];
  /** Pending, failing or stuck, apart from nodes and operators. */
  unwell: (Subject & Position & { problem: string })[];
}

export interface PodLogRequest {
  name: string;
  namespace?: string;
  cluster?: string;
  /** Where the name was used again. */
  uid?: string;
  container?: string;
  offset: number;
  limit: number;
}

/** Container by container, from its first run to its last. */
export interface PodLog {
  total: number;
  lines: (Dated & { container: string | null; text: string })[];
}

/** None for a node that is well. */
export function nodeTroubles({ status, problems }: Overview['nodes'][0]): string[] {
  const others = problems.filter((each) => !each.startsWith('Ready='));
  const reason = problems.find((each) => each.startsWith('Ready='))?.replace(/^\S+/, '') ?? '';
  return status === 'Ready' ? others : [status + reason, ...others];
}
