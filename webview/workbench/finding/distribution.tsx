import type { VNode } from 'preact';
import { shortPosition } from '../../../src/core/model/short-place';
import type { DistributionChart } from '../../../src/core/model/charts';
import { formatCount, formatSeconds, plural } from '../../../src/core/model/text';
import { ToneIcon } from '../../shared/icon';
import { useArrowKeys, useSize } from '../hooks';
import { openLine } from '../host';
import { Block } from './block';
import { bucketName, barHeight, axisPosition } from './distribution-layout';
import './distribution.css';

const LABEL_WIDTH = 48;
const MARKER_HEIGHT = 19;

export function Distribution({ chart }: { chart: DistributionChart }): VNode {
  const { buckets } = chart;
  const arrowKeys = useArrowKeys<HTMLDivElement>();
  const bucketWidth = useSize(arrowKeys.ref).width / buckets.length;
  const labelEvery = Math.ceil(LABEL_WIDTH / (bucketWidth || LABEL_WIDTH));
  const most = Math.max(1, ...buckets.map(({ count }) => count));
  const markers = chart.markers.toSorted((a, b) => a.sec - b.sec);
  const limit = markers.find(({ tone }) => tone === 'warning' || tone === 'bad');
  const isOnLeft = ({ sec }: { sec: number }): boolean => axisPosition(buckets, sec) > 0.6;
  // Each label sits above the lines that it would otherwise cross.
  const stacked = [
    ...markers.filter(isOnLeft).reverse(),
    ...markers.filter((marker) => !isOnLeft(marker)),
  ];
  return (
    <Block title={chart.title} icon="graph">
      <div class="card distribution">
        <div
          class="distribution-plot"
          role="group"
          aria-label={chart.title}
          style={{ paddingTop: `${markers.length * MARKER_HEIGHT + 18}px` }}
          {...arrowKeys}
        >
          {buckets.map(({ count, upToSec, at }, index) => {
            const name = `${plural(count, 'call')} took ${bucketName(buckets, index)}${at ? `; opens one of them, ${shortPosition(at)}` : ''}`;
            const isBeyond = limit && (buckets[index - 1]?.upToSec ?? 0) >= limit.sec;
            return (
              <button
                class={`bucket tone-${isBeyond ? limit.tone : 'neutral'} ${at ? 'opens' : ''}`}
                data-item={count > 0 || undefined}
                disabled={count === 0}
                title={name}
                aria-label={name}
                onClick={() => at && openLine(at)}
              >
                {count > 0 && (
                  <span class="bucket-bar" style={{ height: `${barHeight(count, most) * 100}%` }}>
                    {formatCount(count).length * 6.5 < bucketWidth && (
                      <span class="bucket-count">{formatCount(count)}</span>
                    )}
                  </span>
                )}
                {upToSec !== null && index % labelEvery === 0 && (
                  <span class="bucket-edge">{formatSeconds(upToSec)}</span>
                )}
              </button>
            );
          })}
          {stacked.map((marker, order) => (
            <div
              class={`marker tone-${marker.tone} ${isOnLeft(marker) ? 'on-left' : ''}`}
              style={{
                left: `${axisPosition(buckets, marker.sec) * 100}%`,
                top: `${order * MARKER_HEIGHT}px`,
              }}
            >
              <span>
                {marker.tone !== 'neutral' && <ToneIcon tone={marker.tone} />} {marker.label}{' '}
                <b>{formatSeconds(marker.sec)}</b>
              </span>
            </div>
          ))}
        </div>
      </div>
      <p class="note muted">
        Heights are logarithmic, so that the slow tail shows.
        {buckets.some(({ at }) => at) && ' Click a bar to open one of its calls.'}
      </p>
    </Block>
  );
}
