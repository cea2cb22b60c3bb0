import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { IconButton } from '../../shared/controls';
import { Icon } from '../../shared/icon';
import { useSavedState } from '../../shared/vscode';
import { ZoomButtons, type Viewport } from '../lanes/lanes';
import { clamp } from '../lanes/scale';

const KEYS = [
  ['←→↑↓', 'move'],
  ['Enter', 'open'],
  ['Space', 'filter'],
  ['[ ]', 'from, to'],
  ['+ −', 'zoom'],
  ['Shift ←→', 'pan'],
];
const KEY_STEP = 44;

/** The timeline's frame: it folds away, and its lower edge can be moved. */
export function TimelinePane(props: {
  open: boolean;
  onOpen: (open: boolean) => void;
  viewport: Viewport;
  onZoomToBrush: (() => void) | undefined;
  children: ComponentChildren;
}): VNode {
  const { open } = props;
  const body = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useSavedState<number | null>('timelineHeight', null);
  const resize = (pixels: number): void => setHeight(clamp(pixels, 66, window.innerHeight - 200));
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="pane-header">
        <button class="pane-title caption" aria-expanded={open} onClick={() => props.onOpen(!open)}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          Timeline
        </button>
        {open && (
          <>
            <span class="hint for-mouse ellipsis">
              Drag to filter the records. Ctrl+scroll to zoom.
            </span>
            <span class="hint for-keys ellipsis">
              {KEYS.map(([keys, effect]) => (
                <span>
                  <kbd>{keys}</kbd> {effect}
                </span>
              ))}
            </span>
            {props.onZoomToBrush && (
              <IconButton
                icon="arrow-both"
                label="Zoom to the Time Filter (Z)"
                onClick={props.onZoomToBrush}
              />
            )}
            <ZoomButtons {...props.viewport} />
          </>
        )}
      </div>
      {open && (
        <>
          <div
            class="timeline-body"
            ref={body}
            style={height === null ? {} : { maxHeight: `min(${height}px, 100vh - 200px)` }}
          >
            {props.children}
          </div>
          <div
            class="sash"
            role="separator"
            aria-label="Timeline height"
            aria-valuenow={height ?? undefined}
            tabIndex={0}
            onKeyDown={({ key }) => {
              if (key === 'ArrowUp') resize(body.current!.offsetHeight - KEY_STEP);
              if (key === 'ArrowDown') resize(body.current!.offsetHeight + KEY_STEP);
            }}
            onPointerDown={({ currentTarget, pointerId }) =>
              currentTarget.setPointerCapture(pointerId)
            }
            onPointerMove={({ currentTarget, pointerId, clientY }) => {
              if (currentTarget.hasPointerCapture(pointerId))
                resize(clientY - body.current!.getBoundingClientRect().top);
            }}
            onDblClick={() => setHeight(null)}
          />
        </>
      )}
    </section>
  );
}
