import type { DocumentKind } from '../../model/files';
import type { Instant } from '../../model/records';

/** The labels of one row of the API latency table. Absent ones are ''. */
export interface RowLabels {
  resource: string;
  subresource: string;
  verb: string;
  scope: string;
}

export interface Percentiles {
  perc50Sec: number;
  perc90Sec: number;
  perc99Sec: number;
}

export interface ApiSummaryRow extends RowLabels, Percentiles {
  count: number | null;
  slowCount: number | null;
  /** From the file's name. */
  gatheredAt: Instant | null;
}

export interface StartupPhase extends Percentiles {
  phase: string;
}

/** The peak usage of one control-plane container. */
export interface PeakUsage {
  container: string;
  cores: number;
  memoryBytes: number;
}

/** A Prometheus series. A counter or gauge has no buckets, and its value is in `count`. */
export interface Series {
  family: string;
  labels: Record<string, string>;
  count: number;
  /** Finite upper bounds in rising order, each with its cumulative count. */
  buckets: [number, number][];
}

export interface ConfiguredMeasurement {
  line: number;
  /** Counts from 1, as in the name of a test case. */
  step: number;
  method: string;
  identifier: string;
  action: string | null;
  summaryName: string | null;
  enforced: boolean;
  allowedSlowCalls: number;
  singleResourceThresholdSec: number | null;
  customThresholds: (RowLabels & { thresholdSec: number })[];
}

/** A ClusterLoaderV2 test as it ran, with its templates rendered. */
export interface LoadTestConfig {
  name: string;
  namespacePrefix: string | null;
  prefixLine: number;
  measurements: ConfiguredMeasurement[];
}

export const apiSummaryDocuments: DocumentKind<ApiSummaryRow> = { name: 'api-summary' };
export const startupDocuments: DocumentKind<StartupPhase> = { name: 'pod-startup' };
export const usageDocuments: DocumentKind<PeakUsage> = { name: 'resource-usage' };
export const seriesDocuments: DocumentKind<Series> = { name: 'series' };
export const loadTestDocuments: DocumentKind<LoadTestConfig> = { name: 'load-test' };

/** The metric families that are kept. Where there are several names, the newest is first. */
export const Families = {
  requestDuration: [
    'apiserver_request_sli_duration_seconds',
    'apiserver_request_slo_duration_seconds',
    'apiserver_request_duration_seconds',
  ],
  storedObjects: ['apiserver_resource_objects', 'apiserver_storage_objects', 'etcd_object_counts'],
  etcdRequests: ['etcd_request_duration_seconds'],
  walSync: ['etcd_disk_wal_fsync_duration_seconds'],
  rejections: ['apiserver_flowcontrol_rejected_requests_total'],
} as const;
