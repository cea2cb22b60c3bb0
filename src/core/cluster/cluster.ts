import type { Instant, Position, RecordId } from '../model/records';
import type { Subject } from '../model/subjects';

/**
 * The part of `Cluster` on which the rest is built. Answers are worked out when first
 * asked for. One object is always the same JavaScript object, so `===` and sets work.
 */
export interface ClusterObjects {
  /** The run's clusters, if it holds several; else none. */
  readonly names: readonly string[];
  /** The kinds on record, spelt as in `kind:`. */
  kinds(): Promise<string[]>;
  /** It indexes no kind, so it spares the search for a workload that the run does not have. */
  hasNameStarting(prefix: string): Promise<boolean>;
  /** Every name on record, once however many bore it. It reads no object's history. */
  everyName(): Promise<ObjectName[]>;
  /** Every object of a kind, deleted ones too. `kind` is spelt as kubectl takes it. */
  list(kind: string, namespace?: string): Promise<ClusterObject[]>;
  /** The object that bore this name at `at`, else the last to bear it. A node answers to any name, and an object of the model is itself. */
  find(subject: Subject, at?: Instant | null): Promise<ClusterObject | null>;
  /** Every object of a kind that bore this name, in any namespace and cluster. */
  bearers(kind: string, name: string): Promise<ClusterObject[]>;
  /** The pods known to have been placed on a node. */
  podsOn(node: ClusterObject): Promise<ClusterObject[]>;
  /** Objects of any kind, namespace and cluster with exactly this name. */
  named(name: string): Promise<ClusterObject[]>;
  /**
   * Objects that may have been unwell: those with a Warning Event, and those seen pending, failed,
   * not ready, restarted, being deleted or with a bad condition. Rules start here, so that
   * healthy objects are never parsed.
   */
  suspects(kind?: string): Promise<ClusterObject[]>;
  /** Oldest first. An Event seen in several places is given once. */
  events(filter: EventFilter): Promise<ClusterEvent[]>;
  /** Audited creates, updates, patches and deletes, oldest first, refused ones too. */
  requests(filter: RequestFilter): Promise<ApiRequest[]>;
  /** By their ids, read in one pass. */
  answers(requests: readonly ApiRequest[]): Promise<Map<RecordId, Answer>>;
  /** The cluster that a file was collected from: '' if there is one, or the file does not say. */
  clusterOfFile(file: string): string;
  /** Every name and address of a node, its Node's own name first. */
  nodeNames(name: string): Promise<string[]>;
}

export interface ObjectName extends Pick<Subject, 'kind' | 'namespace' | 'name'> {
  cluster: string;
  /** Only for a custom kind that borrows a built-in one's name. */
  group?: string;
}

export interface ClusterObject extends Subject {
  readonly cluster: string;
  /** '' for the core group, and where the run does not say. */
  readonly group: string;
  /** When it was made and removed, as far as the run tells. */
  life(): Promise<{ created: Instant | null; deleted: Instant | null }>;
  /** The last body at or before `at`, even if the object was deleted since; without `at`, the last of all. */
  snapshot(at?: Instant | null): Promise<Snapshot | null>;
  /** Every body on record, oldest first. */
  snapshots(): Promise<Snapshot[]>;
  /** Oldest first. A kubelet's, scheduler's or controller's line about it counts as the Event that it stands for. */
  events(): Promise<ClusterEvent[]>;
  /** The audited writes to it that succeeded, oldest first. */
  writes(): Promise<ApiRequest[]>;
  /** Its owner, that one's owner, and so on. Generated names stand in for missing references. */
  owners(): Promise<ClusterObject[]>;
  /** All that it owns, directly or not. */
  owned(): Promise<ClusterObject[]>;
  /** What it needs in order to work, one step away. The target may be absent from the run. */
  needs(): Promise<Relation[]>;
}

export interface Relation {
  /** What the target is to the object that needs it. */
  kind:
    | 'node'
    | 'claim'
    | 'volume'
    | 'storage-class'
    | 'secret'
    | 'config-map'
    | 'service-account'
    /** From a Service to a pod that it selects. */
    | 'pod'
    /** From a webhook configuration or an APIService. */
    | 'service';
  target: Subject;
}

/** An object as one place in the run shows it. */
export interface Snapshot extends Position {
  /** Null for a dump, or a printout in a file with no times. Those are mostly taken at the end. */
  time: Instant | null;
  /** The time comes from a relative age or from the lines around. */
  estimated: boolean;
  /** Rebuilt from a table, `describe` or a log line, so an absent field is not known to be empty. */
  partial: boolean;
  /** In the API's own shape, whatever it was read from. It never holds a Secret's values. */
  body: ObjectBody;
}

export interface ObjectBody {
  apiVersion?: string;
  kind?: string;
  metadata: {
    name?: string;
    namespace?: string;
    uid?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    finalizers?: string[];
    creationTimestamp?: string;
    deletionTimestamp?: string;
    ownerReferences?: { kind?: string; name?: string; uid?: string }[];
  };
  spec?: unknown;
  status?: unknown;
  [field: string]: unknown;
}

export interface ClusterEvent extends Position {
  object: ClusterObject;
  container: string | null;
  /** Where the source gives no type, the reason decides. */
  warning: boolean;
  reason: string;
  message: string;
  count: number;
  first: Instant | null;
  last: Instant | null;
  estimated: boolean;
  /** The component that reported it, and its node. */
  reporter: string | null;
  node: string | null;
}

export interface EventFilter {
  reasons?: readonly string[];
  kind?: string;
  warning?: boolean;
}

export interface ApiRequest extends Position {
  id: RecordId;
  time: Instant;
  verb: string;
  /** Its `name` is '' for a create whose name was left to the server and not recorded. */
  target: Subject;
  /** The target's, without looking up its name. */
  namespace: string | null;
  resource: string;
  subresource: string | null;
  user: string;
  agent: string;
  /** Made by a kubelet, a scheduler, a controller or an operator, and so by no test. */
  byController: boolean;
  code: number;
  /** Reads the audit record. */
  detail(): Promise<{ message: string | null; request: unknown; response: unknown }>;
}

export interface Answer {
  /** Not masked. */
  message: string | null;
  /** The pod whose service account's token was used. */
  pod: string | null;
}

export interface RequestFilter {
  from?: Instant;
  to?: Instant;
  namespace?: string;
  resource?: string;
  verb?: string;
  user?: string;
  byController?: boolean;
  /** Keeps only these status codes, and then gives reads as well as writes. */
  codes?: readonly number[];
}
