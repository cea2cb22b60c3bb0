import { CALL_PHRASES } from './api-calls/log-lines';
import { THROTTLED_PHRASE } from './api-calls/rejections';
import { BAD_CERTIFICATE_PHRASE } from './api-clients';
import { EARLY_PHRASE } from './api-servers/early-traffic';
import { REQUEST_PHRASES } from './api-servers/late-traffic';
import { API_SERVER_PHRASES } from './api-servers/servers';
import { COMPONENT_PHRASES } from './component-lines';
import { NODE_PHRASES } from './containers/node-lines';
import { ETCD_PHRASES } from './etcd/clusters';
import { STORAGE_PHRASES } from './etcd/storage';
import { LEASE_LOST_PHRASES } from './leases';
import { CLEAN_UP_PHRASE } from './measurements/clean-up';
import { MEASUREMENT_PHRASES } from './measurements/reported';
import { STEP_PHRASE } from './measurements/violations';
import { PRINTOUT_PHRASES } from './printed';
import { KERNEL_BANNER } from './units/tracks';

/** All that this folder searches for. A phrase that is left out costs a scan of the text. */
export const CLUSTER_PHRASES = [
  ...[...COMPONENT_PHRASES, ...PRINTOUT_PHRASES, ...NODE_PHRASES, KERNEL_BANNER],
  ...[...API_SERVER_PHRASES, ...REQUEST_PHRASES, EARLY_PHRASE],
  ...[...CALL_PHRASES, THROTTLED_PHRASE, BAD_CERTIFICATE_PHRASE],
  ...[...ETCD_PHRASES, ...STORAGE_PHRASES, ...LEASE_LOST_PHRASES],
  ...[...MEASUREMENT_PHRASES, STEP_PHRASE, CLEAN_UP_PHRASE],
];
