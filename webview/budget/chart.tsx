import type { VNode } from 'preact';
import { formatSeconds } from '../../src/core/model/text';
import type { Block, ModeRow, ProfileChart } from '../../src/extension/units/budget-protocol';
import { Icon, ToneIcon } from '../shared/icon';

const LEGEND: [Block['kind'], string][] = [
  ['start', 'starting'],
  ['run', 'running'],
  ['stop', 'stopping'],
  ['delay', 'restart delay'],
];
/** The share of the axis that a start's number needs. */
const NUMBER_ROOM = 0.04;
/** The share of the axis that the window's label needs. */
const LABEL_ROOM = 0.3;

export function Legend(): VNode {
  return (
    <ul class="legend muted" aria-label="Legend">
      {LEGEND.map(([kind, label]) => (
        <li key={kind}>
          <span class={`swatch phase-${kind}`} /> {label}
        </li>
      ))}
      <li>
        <span class="swatch window" /> window
      </li>
      <li>
        <Icon name="circle-slash" /> refused start
      </li>
    </ul>
  );
}

export function ProfileSection({
  profile,
  axisSec,
}: {
  profile: ProfileChart;
  axisSec: number;
}): VNode {
  const { label, version, limit, windowSec, rows } = profile;
  const windowLabel = windowSec !== null && `window ${formatSeconds(windowSec)}`;
  const labelFits = (windowSec ?? 0) / axisSec > LABEL_ROOM;
  return (
    <section aria-label={label}>
      <h2>
        {label}{' '}
        <span class="muted">
          systemd {version} · {limit}
        </span>
      </h2>
      <div class="axis muted" aria-hidden="true">
        {windowSec !== null && (
          <span class="axis-window" style={{ width: percent(windowSec, axisSec) }}>
            {labelFits && windowLabel}
          </span>
        )}
        {!labelFits && windowLabel}
        <span class="axis-end">{formatSeconds(Number(axisSec.toPrecision(3)))}</span>
      </div>
      <ul class="modes">
        {rows.map((row) => (
          <Mode key={row.label} row={row} windowSec={windowSec} axisSec={axisSec} />
        ))}
      </ul>
    </section>
  );
}

function Mode({
  row,
  windowSec,
  axisSec,
}: {
  row: ModeRow;
  windowSec: number | null;
  axisSec: number;
}): VNode {
  const { label, description, cycle, verdict, tone, sum, blocks, refusal } = row;
  const spoken = [
    description,
    cycle && `One start every ${cycle}.`,
    refusal && `${refusal.label} at ${formatSeconds(refusal.sec)}.`,
  ];
  return (
    <li class={`mode tone-${tone}`}>
      <div class="mode-heading">
        <ToneIcon tone={tone} label={verdict} />
        <h3 title={description}>{label}</h3>
        <span>{verdict}</span>
        {refusal && <span class="muted">({refusal.label})</span>}
      </div>
      <div class="track" role="img" aria-label={spoken.filter(Boolean).join(' ')}>
        {windowSec !== null && (
          <span class="window" style={{ width: percent(windowSec, axisSec) }} />
        )}
        {blocks.map((block, index) => (
          <span
            key={index}
            class={`block phase-${block.kind} ${block.start === null ? '' : 'begins'}`}
            title={block.label}
            style={{ left: percent(block.fromSec, axisSec), width: percent(block.sec, axisSec) }}
          >
            {block.sec / axisSec > NUMBER_ROOM && block.start !== null && <b>{block.start}</b>}
          </span>
        ))}
        {refusal && (
          <span
            class="refusal"
            title={refusal.label}
            style={{ left: percent(refusal.sec, axisSec) }}
          >
            <Icon name="circle-slash" />
          </span>
        )}
      </div>
      <div class="sum muted">{sum}</div>
    </li>
  );
}

function percent(sec: number, axisSec: number): string {
  return `${(100 * sec) / axisSec}%`;
}
