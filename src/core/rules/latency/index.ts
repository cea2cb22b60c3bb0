import type { FindingDraft } from '../../model/findings';
import { HTTP_PHRASES } from '../../cluster/api-servers/http-line';
import type { Rule } from '../unported';
import { TRACE_PHRASES, WEBHOOK_PHRASES } from './calls/log-lines';
import { buildCases } from './case';
import { diagnose } from './causes';
import { CONTROL_PLANE_PHRASES } from './causes/control-plane';
import { CLEAN_UP_PHRASE } from './clean-up';
import { failedMeasurementRule } from './failed-measurement';
import { FAILURE_PHRASES } from './failures';
import { findingOf } from './finding';
import { WARNING_PHRASE } from './reported';
import { throttlingRule } from './throttling';
import { findViolations, STEP_PHRASE } from './violations';

const latencyRule: Rule = {
  name: 'api-latency',
  description: 'A kind of API call that was slower than its threshold, and the cause.',
  phrases: [
    ...FAILURE_PHRASES,
    WARNING_PHRASE,
    STEP_PHRASE,
    CLEAN_UP_PHRASE,
    ...HTTP_PHRASES,
    ...TRACE_PHRASES,
    ...WEBHOOK_PHRASES,
    ...CONTROL_PLANE_PHRASES,
  ],
  async run(context) {
    const { violations, calls } = await findViolations(context);
    if (violations.length === 0) return [];
    const findings: FindingDraft[] = [];
    for (const subject of await buildCases(context, violations, calls)) {
      findings.push(findingOf(subject, await diagnose(context, subject), context.tests));
    }
    return findings;
  },
};

export const latencyRules: Rule[] = [latencyRule, throttlingRule, failedMeasurementRule];
