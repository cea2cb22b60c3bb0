import type { VNode } from 'preact';
import { SEVERITY_TONES } from '../../../src/core/model/charts';
import type { Severity } from '../../../src/core/model/findings';

/** The icons of the Problems panel, which are named after the severities. */
export function SeverityIcon({ severity }: { severity: Severity }): VNode {
  const tone = SEVERITY_TONES[severity];
  return (
    <span
      class={`codicon codicon-${severity} tone-icon tone-${tone}`}
      role="img"
      aria-label={severity}
    />
  );
}
