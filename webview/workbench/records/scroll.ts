import { clamp } from '../lanes/scale';

export const ROW_HEIGHT = 22;
/** Well under the height at which any browser stops growing an element. */
const TALLEST = 4_000_000;

/**
 * Maps rows to a scroll bar. Up to about 180,000 rows a pixel is a pixel; beyond that the bar is
 * scaled, and the wheel and the keys move `top`, the first row in view, directly.
 */
export class ScrollMap {
  readonly contentHeight: number;
  /** How many rows fit, with a fraction. */
  readonly rowsInView: number;
  private readonly lastTop: number;
  private readonly travel: number;

  constructor(
    readonly total: number,
    viewHeight: number,
  ) {
    this.contentHeight = Math.min(total * ROW_HEIGHT, TALLEST);
    this.rowsInView = viewHeight / ROW_HEIGHT;
    this.lastTop = Math.max(0, total - this.rowsInView);
    this.travel = Math.max(0, this.contentHeight - viewHeight);
  }

  get isScaled(): boolean {
    return this.contentHeight < this.total * ROW_HEIGHT;
  }

  confine(top: number): number {
    return clamp(top, 0, this.lastTop);
  }

  topAt(scrollTop: number): number {
    // A zoomed window stops a fraction of a pixel short of the end, and a pixel is many rows.
    return scrollTop > this.travel - 1 ? this.lastTop : (scrollTop / this.travel) * this.lastTop;
  }

  toScrollTop(top: number): number {
    return this.lastTop && (top / this.lastTop) * this.travel;
  }

  /** The nearest `top` at which a row is wholly in view. */
  reveal(top: number, row: number): number {
    return this.confine(clamp(top, row + 1 - this.rowsInView, row));
  }

  /** The rows in view; the end is exclusive. */
  visible(top: number): [number, number] {
    return [Math.floor(top), Math.min(this.total, Math.ceil(top + this.rowsInView))];
  }

  /** The row that a key leads to, or null if the key does not move. */
  rowAfter(row: number, key: string): number | null {
    const page = Math.max(1, Math.floor(this.rowsInView) - 1);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[key];
    return step === undefined ? null : clamp(row + step, 0, this.total - 1);
  }
}
