import type { VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Span } from '../../../src/core/model/charts';
import type { Instant, TimeRange } from '../../../src/core/model/records';
import { IconButton } from '../../shared/controls';
import { hasModifier, useSize } from '../hooks';
import { dateAndClock, zoneName, type Zone } from '../labels';
import { cursorAt, move, resolve, type Cursor } from './cursor';
import { useGestures } from './gestures';
import { LaneRow, type Pointed } from './lane-row';
import './lanes.css';
import type { Lane, Mark } from './layout';
import { clamp, confine, pan, placeTicks, toX, zoom, type Scale } from './scale';
import { Tooltip } from './tooltip';

/** The part of the clock that is shown. A null `view` is all of it. */
export interface Viewport {
  domain: TimeRange;
  view: TimeRange | null;
  onView: (view: TimeRange | null) => void;
}

interface Props extends Viewport {
  label: string;
  lanes: Lane[];
  zone: Zone;
  /** Shaded across all lanes. */
  bands?: Span[];
  brush?: TimeRange;
  /** A moment to draw a line at. */
  now?: Instant | null;
  onOpen: (mark: Mark) => void;
  /** A range was dragged out. */
  onRange: (range: TimeRange) => void;
  onToggle?: (lane: Lane) => void;
  /** Further keys, with letters in lower case. Returns whether it took the key. */
  onKey?: (key: string, mark: Mark | undefined) => boolean;
}

/** Rows of marks on one clock. It is one tab stop: the arrow keys walk lanes and marks. */
export function Lanes(props: Props): VNode {
  const { lanes, zone, domain } = props;
  const axis = useRef<HTMLDivElement>(null);
  const activeId = useId();
  const scale: Scale = { ...visibleRange(props), width: useSize(axis).width };
  const setView = (view: TimeRange): void => changeView(props, view);
  const { draft, listeners } = useGestures(axis, scale, setView, props.onRange);
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const [byKeyboard, setByKeyboard] = useState(false);
  const { row, index } = resolve(lanes, cursor);
  const activeMark = lanes[row]?.marks[index];
  const activeElement = (): Element | null => document.getElementById(activeId);

  useLayoutEffect(() => {
    if (byKeyboard) activeElement()?.closest('.lane')?.scrollIntoView({ block: 'nearest' });
  }, [cursor]);

  function choose(lane: Lane, at: number): void {
    setCursor(cursorAt(lane, at));
    const mark = lane.marks[at];
    if (mark) props.onOpen(mark);
    else if (lane.expanded !== undefined) props.onToggle?.(lane);
  }

  function moveTo(next: Cursor): void {
    setCursor(next);
    const mark = lanes.find(({ key }) => key === next.lane)?.marks[next.index];
    if (mark && (mark.from > scale.to || (mark.to ?? mark.from) < scale.from)) {
      setView(pan(scale, toX(scale, mark.from) / scale.width - 0.5));
    }
  }

  function press({ key, shiftKey }: KeyboardEvent): boolean {
    const middle = (scale.from + scale.to) / 2;
    const around = clamp(activeMark?.from ?? middle, scale.from, scale.to);
    const next = move(lanes, cursor, key);
    if (shiftKey && key === 'ArrowLeft') setView(pan(scale, -0.2));
    else if (shiftKey && key === 'ArrowRight') setView(pan(scale, 0.2));
    else if (next) moveTo(next);
    else if (key === '+' || key === '=') setView(zoom(scale, 0.5, around));
    else if (key === '-') setView(zoom(scale, 2, around));
    else if (key === '0') setView(domain);
    else if (key === 'Enter' && lanes[row]) choose(lanes[row], index);
    else return props.onKey?.(key.length === 1 ? key.toLowerCase() : key, activeMark) ?? false;
    return true;
  }

  // Hundreds of marks need not be drawn again for each hover, keystroke or query.
  const latestChoose = useRef(choose);
  latestChoose.current = choose;
  const rows = useMemo(
    () =>
      lanes.map((lane, at) => (
        <LaneRow
          key={lane.key}
          lane={lane}
          scale={scale}
          zone={zone}
          activeId={activeId}
          active={at === row ? index : undefined}
          onChoose={(chosen) => latestChoose.current(lane, chosen)}
          onPoint={setPointed}
        />
      )),
    [lanes, scale.from, scale.to, scale.width, zone, row, index],
  );
  const ticks = placeTicks(scale, zone);
  const across = ({ from, to }: { from: Instant; to: Instant | null }): Record<string, string> => {
    const [left, right] = [from, to ?? from].map((time) =>
      clamp(toX(scale, time), -2, scale.width + 2),
    );
    return { left: `${left}px`, width: `${right! - left!}px` };
  };
  const brush = draft ?? props.brush;
  return (
    <div
      class="lanes"
      role="application"
      aria-roledescription="chart"
      aria-label={`${props.label}. Arrow keys move between marks, Enter opens one, plus and minus zoom.`}
      aria-activedescendant={activeId}
      tabIndex={0}
      onKeyDown={(event) => {
        if (hasModifier(event) || !press(event)) return;
        event.preventDefault();
        setByKeyboard(true);
        setPointed(null);
      }}
      onMouseDown={() => setByKeyboard(false)}
      onBlur={() => setByKeyboard(false)}
      onPointerLeave={() => setPointed(null)}
      {...listeners}
    >
      <div class="lane axis" aria-hidden="true">
        <div class="lane-label">
          <span class="ellipsis">
            {dateAndClock(scale.from, zone).date} {zoneName(scale.from, zone)}
          </span>
        </div>
        <div class="lane-plot" ref={axis} title="Drag to pan">
          {ticks.map(({ time, label }) => {
            const x = toX(scale, time);
            const fits = x + label.length * 6.5 < scale.width;
            return (
              <span class="tick" style={{ left: `${x}px` }}>
                {fits && label}
              </span>
            );
          })}
        </div>
      </div>
      <div class="lanes-body">
        <div class="lanes-backdrop" aria-hidden="true">
          {ticks.map(({ time }) => (
            <div class="gridline" style={{ left: `${toX(scale, time)}px` }} />
          ))}
          {props.bands?.map((band) => (
            <div class={`band tone-${band.tone}`} style={across(band)} />
          ))}
          {brush && <div class="brush" style={across(brush)} />}
          {props.now != null && <div class="now" style={across({ from: props.now, to: null })} />}
        </div>
        {scale.width > 0 && rows}
      </div>
      {pointed && !draft && (
        <Tooltip
          {...pointed}
          zone={zone}
          anchor={() => (pointed.element.isConnected ? pointed.element : null)}
        />
      )}
      {!pointed && byKeyboard && activeMark && (
        <Tooltip mark={activeMark} covers={0} zone={zone} anchor={activeElement} />
      )}
    </div>
  );
}

export function ZoomButtons(viewport: Viewport): VNode {
  const view = visibleRange(viewport);
  const by = (factor: number) => () =>
    changeView(viewport, zoom(view, factor, (view.from + view.to) / 2));
  return (
    <>
      <IconButton icon="zoom-in" label="Zoom In (+)" onClick={by(0.5)} />
      <IconButton icon="zoom-out" label="Zoom Out (-)" onClick={by(2)} />
      <IconButton icon="screen-full" label="Show All (0)" onClick={() => viewport.onView(null)} />
    </>
  );
}

export function visibleRange({ view, domain }: Pick<Viewport, 'view' | 'domain'>): TimeRange {
  return view ? confine(view, domain) : domain;
}

function changeView({ domain, onView }: Viewport, view: TimeRange): void {
  const confined = confine(view, domain);
  onView(confined === domain ? null : confined);
}
