import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { shortPosition } from '../../../src/core/model/short-place';
import { formatCount, shorten } from '../../../src/core/model/text';
import { ToneIcon } from '../../shared/icon';
import { formatPeriod, type Zone } from '../labels';
import type { Mark } from './layout';
import { clamp } from './scale';

const GAP = 6;

/** Repeats a mark's accessible name for the eye, below the mark or else above it. */
export function Tooltip(props: {
  mark: Mark;
  covers: number;
  zone: Zone;
  anchor: () => Element | null;
}): VNode {
  const { mark, covers } = props;
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tip = ref.current!;
    const place = (): void => {
      const box = props.anchor()?.getBoundingClientRect();
      tip.hidden = !box;
      if (!box) return;
      const { clientWidth, clientHeight } = document.documentElement;
      const fitsBelow = box.bottom + GAP + tip.offsetHeight < clientHeight;
      tip.style.left = `${clamp(box.left, GAP, clientWidth - tip.offsetWidth - GAP)}px`;
      tip.style.top = `${fitsBelow ? box.bottom + GAP : box.top - GAP - tip.offsetHeight}px`;
    };
    place();
    window.addEventListener('scroll', place, true);
    return () => window.removeEventListener('scroll', place, true);
  });
  return (
    <div class="tooltip" ref={ref} aria-hidden="true">
      <div>
        {mark.tone !== 'neutral' && <ToneIcon tone={mark.tone} />} {shorten(mark.label, 300)}
      </div>
      <div class="muted">
        {formatPeriod(mark, props.zone)}
        {mark.estimated && ', estimated'}
      </div>
      {mark.at && <div class="muted place">{shortPosition(mark.at)}</div>}
      {covers > 0 && (
        <div class="muted">{formatCount(covers)} more here. Zoom in or use the arrow keys.</div>
      )}
    </div>
  );
}
