import type { VNode } from 'preact';
import { UNEXPLAINED_RULE, type Finding } from '../../../src/core/model/findings';
import { SEVERITY_TONES } from '../../../src/core/model/charts';
import type { FindingPage } from '../../../src/extension/workbench/protocol';
import { Button, IconButton } from '../../shared/controls';
import { Icon } from '../../shared/icon';
import { act, openLine } from '../host';
import { dateAndClock, formatPeriod } from '../labels';
import { Linked, ObjectChips } from '../object/links';
import { SeverityIcon } from './severity';

const LEVELS = ['low', 'medium', 'high'];
const CONTEXT_MS = 5000;

export function Header({ page }: { page: FindingPage }): VNode {
  const { id, severity, title, summary, confidence, range, evidence, sources, rule } = page.finding;
  const [firstEvidence] = evidence;
  const step = (icon: string, label: string, to: string | null): VNode => (
    <IconButton
      icon={icon}
      label={label}
      disabled={!to}
      onClick={() => to && act('showFinding', { id: to })}
    />
  );
  return (
    <header class={`finding-header tone-${SEVERITY_TONES[severity]}`}>
      <div class="heading">
        <SeverityIcon severity={severity} />
        <h1 tabIndex={-1} aria-describedby="conclusion">
          {title}
        </h1>
      </div>
      <div class="facts muted">
        <span class="chip severity capital">{severity}</span>
        {rule === UNEXPLAINED_RULE ? <span>No cause found</span> : <Confidence {...confidence} />}
        {range && (
          <span>
            <Icon name="history" />
            {dateAndClock(range.from, 'utc').date} UTC, {formatPeriod(range, 'utc')}
          </span>
        )}
        <span>
          <Icon name="tag" />
          {rule}
        </span>
      </div>
      <p class="conclusion" id="conclusion">
        <Linked text={summary} />
      </p>
      <ObjectChips />
      <div class="actions">
        {firstEvidence && (
          <Button
            appearance="primary"
            icon="go-to-file"
            title={firstEvidence.label}
            onClick={() => openLine(firstEvidence)}
          >
            Open Evidence
          </Button>
        )}
        {sources[0] && (
          <Button
            icon="code"
            title={sources[0].message}
            onClick={() => act('openSource', { findingId: id, index: 0 })}
          >
            Go to Source
          </Button>
        )}
        {range && (
          <Button
            icon="graph"
            onClick={() =>
              act('showRecords', {
                range: { from: range.from - CONTEXT_MS, to: range.to + CONTEXT_MS },
                focus: 'timeline',
                findingId: id,
              })
            }
          >
            Show in Timeline
          </Button>
        )}
        <Button
          icon="copy"
          onClick={() => act('perform', { action: 'copyTriageSummary', findingId: id })}
        >
          Copy Summary
        </Button>
        {page.count > 1 && (
          <nav class="muted" aria-label="Findings">
            <span>
              Finding {page.rank} of {page.count}
            </span>
            {step('arrow-up', 'Previous Finding', page.previous)}
            {step('arrow-down', 'Next Finding', page.next)}
          </nav>
        )}
      </div>
    </header>
  );
}

function Confidence({ level, reason }: Finding['confidence']): VNode {
  return (
    <span title={reason}>
      <span class="meter" aria-hidden="true">
        {LEVELS.map((_, at) => (
          <i class={at <= LEVELS.indexOf(level) ? 'lit' : ''} />
        ))}
      </span>
      <span class="capital">{level} confidence</span>
    </span>
  );
}
