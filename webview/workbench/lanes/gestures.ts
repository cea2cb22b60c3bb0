import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { TimeRange } from '../../../src/core/model/records';
import { clamp, pan, timeAt, zoom, type Scale } from './scale';

const DRAG_THRESHOLD = 4;

interface Gestures {
  /** The range being dragged out. */
  draft: TimeRange | null;
  listeners: {
    onPointerDown: (event: PointerEvent) => void;
    onPointerMove: (event: PointerEvent) => void;
    onPointerUp: () => void;
    onPointerCancel: () => void;
    onWheel: (event: WheelEvent) => void;
  };
}

/** Dragging picks a range, or pans on the axis or with Shift. The wheel zooms with Ctrl. */
export function useGestures(
  axis: RefObject<HTMLElement | null>,
  scale: Scale,
  onView: (view: TimeRange) => void,
  onRange: (range: TimeRange) => void,
): Gestures {
  const [draft, setDraft] = useState<TimeRange | null>(null);
  const drag = useRef<{ x: number; scale: Scale; pans: boolean; range?: TimeRange }>(null);
  const xOfEvent = (event: MouseEvent): number =>
    event.clientX - axis.current!.getBoundingClientRect().left;

  function end(): void {
    drag.current = null;
    setDraft(null);
  }

  return {
    draft,
    listeners: {
      onPointerDown(event) {
        const x = xOfEvent(event);
        if (event.button !== 0 || x < 0 || x > scale.width) return;
        const pans = event.shiftKey || axis.current!.contains(event.target as Node);
        drag.current = { x, scale, pans };
      },
      onPointerMove(event) {
        const start = drag.current;
        if (!start) return;
        if (event.buttons === 0) return end();
        const x = xOfEvent(event);
        if (!start.range && Math.abs(x - start.x) < DRAG_THRESHOLD) return;
        // Capturing only now lets a plain click reach its mark.
        (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
        if (start.pans) return onView(pan(start.scale, (start.x - x) / scale.width));
        const [a, b] = [timeAt(scale, start.x), timeAt(scale, clamp(x, 0, scale.width))];
        start.range = { from: Math.floor(Math.min(a, b)), to: Math.ceil(Math.max(a, b)) };
        setDraft(start.range);
      },
      onPointerUp() {
        if (drag.current?.range) onRange(drag.current.range);
        end();
      },
      onPointerCancel: end,
      onWheel(event) {
        const { deltaX, deltaY } = event;
        if (event.ctrlKey || event.metaKey) {
          const around = timeAt(scale, clamp(xOfEvent(event), 0, scale.width));
          onView(zoom(scale, Math.exp(clamp(deltaY, -60, 60) / 150), around));
        } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
          onView(pan(scale, (deltaX || deltaY) / scale.width));
        } else return;
        event.preventDefault();
      },
    },
  };
}
