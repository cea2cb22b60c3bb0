import type { VNode } from 'preact';
import type { Tone } from '../../../src/core/model/charts';
import type { Severity } from '../../../src/core/model/findings';

export const SEVERITY_TONES: Record<Severity, Tone> = {
  error: 'bad',
  warning: 'warning',
  info: 'neutral',
};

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
