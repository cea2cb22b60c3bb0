import type { VNode } from 'preact';
import type { StepChart } from '../../../src/core/model/charts';
import { clamp, toX, type Scale } from './scale';

type Series = StepChart['series'];

export const STEPS_HEIGHT = 150;
const MARGIN = 16;
const DASHES = ['', '7 4', '2 3', '10 3 2 3'];

function highest(series: Series): number {
  return series
    .flatMap(({ points }) => points)
    .reduce((most, { value }) => Math.max(most, value), 1);
}

/** Pixels from the top of the lane, for each value. */
export function verticalScale(series: Series): (value: number) => number {
  const top = highest(series);
  return (value) => STEPS_HEIGHT - MARGIN - (value / top) * (STEPS_HEIGHT - 2 * MARGIN);
}

function gridValues(series: Series): number[] {
  const top = highest(series);
  const step = Math.ceil(top / 6);
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, at) => at * step);
}

export function StepLines({ series, scale }: { series: Series; scale: Scale }): VNode {
  const toY = verticalScale(series);
  return (
    <svg class="step-lines" width={scale.width} height={STEPS_HEIGHT} aria-hidden="true">
      {gridValues(series).map((value) => (
        <path class="step-grid" d={`M0 ${Math.round(toY(value)) + 0.5}H${scale.width}`} />
      ))}
      {series.map(({ points, tone }, order) => {
        // Lines of equal value run side by side, so that neither hides the other.
        const nudge = (order - (series.length - 1) / 2) * 3;
        const corners = points.map(({ time, value }, at) => {
          const [x, y] = [clamp(toX(scale, time), -9, scale.width + 9), toY(value) + nudge];
          return at === 0 ? `M${x} ${y}` : `H${x}V${y}`;
        });
        return (
          points.length > 0 && (
            <path
              class={`step-line tone-${tone}`}
              stroke-dasharray={DASHES[order % DASHES.length]}
              d={`${corners.join('')}H${scale.width}`}
            />
          )
        );
      })}
    </svg>
  );
}

/** The legend and the value axis, which stand where another lane has its label. */
export function StepLegend({ series }: { series: Series }): VNode {
  const toY = verticalScale(series);
  return (
    <div class="step-legend">
      {series.map(({ label, tone }, order) => (
        <div class="step-key" title={label}>
          <svg width="22" height="8" aria-hidden="true">
            <path
              class={`step-line tone-${tone}`}
              stroke-dasharray={DASHES[order % DASHES.length]}
              d="M0 4H22"
            />
          </svg>
          <span>{label}</span>
        </div>
      ))}
      {gridValues(series).map((value) => (
        <span class="step-value" style={{ top: `${toY(value)}px` }} aria-hidden="true">
          {value}
        </span>
      ))}
    </div>
  );
}
