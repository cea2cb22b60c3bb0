import type { TimelineSpan } from '../../core/model/charts';
import type { Finding } from '../../core/model/findings';
import type { Position, RecordId, Row, TimeRange } from '../../core/model/records';
import type { FieldValues, Histogram, RecordDetail, Selection } from '../../core/model/run';
import type { ObjectAddress } from '../../core/model/subjects';
import type { Cause, TestResult } from '../../core/model/tests';
import type { ClusterRequests } from '../cluster/protocol';

export type ViewKind = 'records' | 'finding' | 'object';

/** What the records view is asked to show. What is left out stays as it is. */
export type RecordsTarget = Partial<Selection> & {
  focus?: 'timeline' | 'query';
  around?: Position;
  /** Puts the lanes of this finding's tests and objects on the timeline. */
  findingId?: string;
};

export interface Overview {
  range: TimeRange | null;
  spans: TimelineSpan[];
}

/** What the table draws of a record. */
export interface TableRow extends Row {
  message: string;
}

export interface TablePage {
  total: number;
  rows: TableRow[];
}

export type FindingLink = Pick<Finding, 'id' | 'severity' | 'title'>;

export interface FindingTest extends Pick<TestResult, 'id' | 'name' | 'status' | 'reason'> {
  role: 'explained' | 'involved' | 'meanwhile';
  /** What joins the test to this finding. */
  cause: Pick<Cause, 'confidence' | 'grounds'> | null;
}

export interface Culprit extends Pick<TestResult, 'id' | 'name' | 'source'> {
  /** What it did, in a sentence. */
  deed: string | null;
}

export interface FindingPage {
  finding: Finding;
  /** From 1, in order of importance. */
  rank: number;
  count: number;
  previous: string | null;
  next: string | null;
  /** The tests that the chain's first link failed. */
  failed: FindingTest[];
  /** From the fault that the tests met, through this finding, to the root. */
  chain: FindingLink[][];
  culprits: Culprit[];
  otherEffects: FindingLink[];
  otherTests: FindingTest[];
}

export type Action = 'saveQueryAsSignature' | 'exportRecords' | 'copyTriageSummary';

export type WorkbenchProtocol = {
  requests: ClusterRequests & {
    /** Which view this page is, and of which run. */
    identify(argument: null): { kind: ViewKind; runPath: string };
    overview(argument: null): Overview;
    rows(argument: Selection & { offset: number; limit: number }): TablePage;
    /** Where the record at a line falls in a selection. */
    locate(argument: Selection & { position: Position }): number | null;
    histogram(
      argument: Selection & { range: TimeRange; buckets: number; splitBy?: string },
    ): Histogram;
    record(argument: { id: RecordId }): RecordDetail | null;
    values(
      argument: Selection & { field: string; containing?: string; limit: number },
    ): FieldValues;
    /** Earlier queries, latest first. `add` puts one on top. */
    history(argument: { add?: string }): string[];
    /** Tells the extension what the records view shows. */
    select(argument: Selection): void;
    finding(argument: { id: string }): FindingPage | null;
    openLine(argument: Position): void;
    /** Opens one of a finding's `sources`, by its index. */
    openSource(argument: { findingId: string; index: number }): void;
    openTest(argument: { testId: string }): void;
    showFinding(argument: { id: string }): void;
    showRecords(argument: RecordsTarget): void;
    perform(argument: { action: Action; findingId?: string }): void;
  };
  events: {
    showRecords: RecordsTarget;
    showFinding: { id: string; focus: boolean };
    showObject: ObjectAddress;
    /** The run was indexed or analysed again. */
    runChanged: null;
  };
};
