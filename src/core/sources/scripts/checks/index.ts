import type { ScriptCheck } from './check';
import { deadlineTooShort } from './deadline-too-short';
import { heredocDropInLoses } from './heredoc-drop-in-loses';
import { relativeSince } from './relative-since';
import { resultStartLimitHit } from './result-start-limit-hit';
import { retrySpendsBurst } from './retry-spends-burst';
import { startAfterFault } from './start-after-fault';

export const SCRIPT_CHECKS: readonly ScriptCheck[] = [
  startAfterFault,
  resultStartLimitHit,
  relativeSince,
  retrySpendsBurst,
  deadlineTooShort,
  heredocDropInLoses,
];
