import { API_PATH, OTHER_TARGET } from '../../cluster/api-clients';
import type { Symptom } from '../../model/faults';

const BROKEN_CONNECTION =
  /\bEOF\b|connection (?:refused|reset|aborted)|was refused|broken pipe|no route to host|client connection lost|server sent GOAWAY|RemoteDisconnected|ECONN(?:REFUSED|RESET)/i;
/** A URL or address as Go and Python write it, kubectl's words, or a frame of a client library. */
const TO_THE_API = new RegExp(
  [
    String.raw`(?::|port=)1?6443\b`,
    String.raw`(?:https://[^\s/"]{1,260}|with url: )${API_PATH}`,
    String.raw`connection to the server (?!\S{1,260}:8080 )|Unable to connect to the server`,
    String.raw`kubernetes(?:_asyncio)?/(?:client|watch|dynamic)/|io\.(?:fabric8\.kubernetes|kubernetes)\.client`,
  ].join('|'),
);
const NOT_PASSED_ON = new RegExp(String.raw`^(?![\s\S]*(?:${OTHER_TARGET.source}))`, 'i');

export const LOST_CONNECTION: Symptom = {
  patterns: [BROKEN_CONNECTION, TO_THE_API, NOT_PASSED_ON],
  shows: 'a broken connection to the API server',
  seenBy: 'anyone',
};

export const REJECTED_CERTIFICATE: Symptom = {
  patterns: [/x509: |CERTIFICATE_VERIFY_FAILED/, TO_THE_API, NOT_PASSED_ON],
  shows: 'that the API server’s certificate was rejected',
  seenBy: 'anyone',
};
