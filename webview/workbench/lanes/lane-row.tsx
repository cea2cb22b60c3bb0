import type { CSSProperties, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sum } from '../../../src/core/model/collections';
import { formatCount } from '../../../src/core/model/text';
import { shortPosition } from '../../../src/core/model/short-place';
import { Icon, TONES } from '../../shared/icon';
import { formatPeriod, type Zone } from '../labels';
import {
  CHARACTER_WIDTH,
  layOut,
  ROOMY_BAR,
  WEIGHT,
  type Lane,
  type Mark,
  type Placed,
} from './layout';
import './marks.css';
import type { Scale } from './scale';
import { StepLegend, StepLines, STEPS_HEIGHT, verticalScale } from './steps';

const TRACK_HEIGHT = 22;
const NARROWEST_LABEL = 56;

export interface Pointed {
  mark: Mark;
  covers: number;
  element: Element;
}

interface Props {
  lane: Lane;
  scale: Scale;
  zone: Zone;
  /** The id to give to what the cursor is on, and its index if it is in this lane. */
  activeId: string;
  active: number | undefined;
  onChoose: (index: number) => void;
  onPoint: (pointed: Pointed | null) => void;
}

export function LaneRow(props: Props): VNode {
  const { lane, scale, active, activeId } = props;
  const [isSpread, setSpread] = useState(false);
  const { placed, tracks } = layOut(
    isSpread ? { ...lane, maxTracks: Infinity } : lane,
    scale,
    active,
  );
  const isGroup = lane.expanded !== undefined;
  // A group's row gives its count, and unfolds.
  const hidden = isGroup ? 0 : sum(placed.map(({ covers }) => covers));
  const hasFoot = hidden > 0 || isSpread;
  const toY = lane.steps && verticalScale(lane.steps);
  return (
    <div
      class={`lane ${isGroup ? 'group' : ''} ${lane.nested ? 'nested' : ''}`}
      role="group"
      aria-label={lane.label}
    >
      <div
        class={`lane-label ${active === -1 ? 'active' : ''}`}
        id={active === -1 ? activeId : undefined}
        role={isGroup ? 'button' : 'note'}
        aria-expanded={lane.expanded}
        aria-label={lane.note ? `${lane.label}, ${lane.note}` : lane.label}
        title={lane.label}
        onClick={() => props.onChoose(-1)}
      >
        {isGroup && <Icon name={lane.expanded ? 'chevron-down' : 'chevron-right'} />}
        {lane.steps ? (
          <StepLegend series={lane.steps} />
        ) : (
          <span class="lane-name">{lane.label}</span>
        )}
        {lane.note && <span class="lane-note">{lane.note}</span>}
      </div>
      <div
        class="lane-plot"
        style={{ minHeight: `${toY ? STEPS_HEIGHT : (tracks + Number(hasFoot)) * TRACK_HEIGHT}px` }}
      >
        {lane.steps && <StepLines series={lane.steps} scale={scale} />}
        {placed.map((place) => {
          const mark = lane.marks[place.index]!;
          const isActive = place.index === active;
          const middle = toY?.(mark.value ?? 0) ?? (place.track + 0.5) * TRACK_HEIGHT;
          return (
            <div
              key={place.index}
              id={isActive ? activeId : undefined}
              class={[
                `mark ${toY ? 'dot' : place.shape} tone-${mark.tone}`,
                mark.estimated ? 'estimated' : '',
                mark.at || mark.findingId || mark.object || place.shape === 'column' ? 'opens' : '',
                isActive ? 'active' : '',
              ].join(' ')}
              style={markStyle(mark, place, middle)}
              role="button"
              aria-label={describe(mark, props.zone)}
              onClick={() => props.onChoose(place.index)}
              onPointerEnter={({ currentTarget: element }) =>
                props.onPoint({ mark, covers: place.covers, element })
              }
              onPointerLeave={() => props.onPoint(null)}
            >
              {!toY && place.shape !== 'column' && <MarkContent mark={mark} place={place} />}
            </div>
          );
        })}
        {hasFoot && (
          <button class="link lane-foot" tabIndex={-1} onClick={() => setSpread(!isSpread)}>
            {isSpread ? 'Show fewer' : `Show ${formatCount(hidden)} more under these marks`}
          </button>
        )}
      </div>
    </div>
  );
}

function MarkContent({ mark, place }: { mark: Mark; place: Placed }): VNode {
  const width = place.right - place.left;
  const isPoint = place.shape === 'point';
  const hasIcon = isPoint || (width >= 18 && mark.tone !== 'neutral');
  const inside = Math.min(width, place.room) - (hasIcon ? 22 : 8);
  const outside = place.room - width - 10;
  const needed = mark.label.length * CHARACTER_WIDTH;
  // A label that its bar would cut short goes beside it, if there is more room there.
  const isOutside = inside < needed && outside > inside && inside < ROOMY_BAR;
  // At the chart's right edge, the only room may be in front of the bar.
  const isBefore =
    !isPoint &&
    place.isFirst &&
    Math.max(inside, outside) < needed &&
    inside < ROOMY_BAR &&
    place.left - 10 >= needed;
  const [side, room] = isBefore
    ? ['before', place.left - 10]
    : isOutside
      ? ['outside', outside]
      : ['', inside];
  return (
    <>
      {hasIcon && <Icon name={mark.tone === 'neutral' ? 'circle-filled' : TONES[mark.tone].icon} />}
      {room >= Math.min(NARROWEST_LABEL, needed) && (
        <span class={`mark-label ${side}`} style={{ maxWidth: `${room}px` }}>
          {place.covers > 0 && <b>+{place.covers} </b>}
          {mark.label}
        </span>
      )}
    </>
  );
}

function markStyle(mark: Mark, { shape, left, right }: Placed, middle: number): CSSProperties {
  const box = { left: `${left}px`, width: `${right - left}px` };
  if (shape === 'column') return { ...box, '--level': String(mark.level) };
  // A long, harmless bar must not cover a graver one.
  const layer =
    shape === 'point' ? 3 + WEIGHT[mark.tone] : WEIGHT[mark.tone] >= WEIGHT.warning ? 2 : 1;
  return { ...box, top: `${middle}px`, zIndex: layer };
}

function describe(mark: Mark, zone: Zone): string {
  return [
    mark.label,
    mark.tone !== 'neutral' && TONES[mark.tone].word,
    formatPeriod(mark, zone),
    mark.estimated && 'estimated',
    mark.at && `opens ${shortPosition(mark.at)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
