import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';

export function useSize(ref: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = element;
      // A hidden tab measures nothing, and should come back as it was.
      if (width > 0) setSize({ width, height });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

/** The value once it has stopped changing. */
export function useSettled<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

/** Makes an element's `data-item` descendants one tab stop, walked with the arrow keys. */
export function useArrowKeys<Element extends HTMLElement>(): {
  ref: RefObject<Element | null>;
  onKeyDown: (event: KeyboardEvent) => void;
  onFocusIn: () => void;
} {
  const ref = useRef<Element>(null);
  const items = (): HTMLElement[] => [
    ...(ref.current?.querySelectorAll<HTMLElement>('[data-item]') ?? []),
  ];

  function chooseTabStop(): void {
    const all = items();
    const stop =
      all.find((item) => item === document.activeElement) ??
      all.find((item) => item.getAttribute('tabindex') === '0') ??
      all[0];
    for (const item of all) item.tabIndex = item === stop ? 0 : -1;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const all = items();
    const at = all.indexOf(event.target as HTMLElement);
    const targets: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowRight: at + 1,
      ArrowUp: at - 1,
      ArrowLeft: at - 1,
      Home: 0,
      End: all.length - 1,
    };
    const target = targets[event.key];
    if (at < 0 || target === undefined || hasModifier(event)) return;
    event.preventDefault();
    all[target]?.focus();
  }

  useLayoutEffect(chooseTabStop);
  return { ref, onKeyDown, onFocusIn: chooseTabStop };
}

/** Keys held with these belong to VS Code. */
export function hasModifier(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/** Gives a function that focuses what a selector finds, now or as soon as that has been drawn. */
export function useFocusWhenDrawn(): (selector: string) => void {
  const [wanted, setWanted] = useState<string | null>(null);
  useLayoutEffect(() => {
    const element = wanted && document.querySelector<HTMLElement>(wanted);
    if (!element) return;
    element.focus({ preventScroll: true });
    setWanted(null);
  });
  return setWanted;
}
