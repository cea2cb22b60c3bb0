import type { Severity } from '../model/findings';

export type Ink = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

export interface TextStyle {
  width: number;
  paint(ink: Ink, text: string): string;
}

export const PLAIN: TextStyle = { width: 100, paint: (_, text) => text };

export const SEVERITY_INKS: Record<Severity, Ink> = {
  error: 'red',
  warning: 'yellow',
  info: 'dim',
};

const MIN_TEXT_WIDTH = 30;
const LABEL_WIDTH = 15;
export const UNDER_LABEL = ' '.repeat(LABEL_WIDTH);

/** Lines of text for a terminal, wrapped with hanging indents. */
export class Page {
  private readonly lines: string[] = [];

  constructor(private readonly style: TextStyle) {}

  /** `lead` opens the first line and sets the indent of the rest. A word, such as a path, is never split. */
  add(lead: string, text: string, ink?: Ink, leadInk: Ink = 'dim'): void {
    const room = this.room(lead.length);
    const wrapped: string[] = [];
    for (const word of text.split(/\s+/).filter(Boolean)) {
      const last = wrapped.at(-1);
      if (last === undefined || last.length + 1 + word.length > room) wrapped.push(word);
      else wrapped[wrapped.length - 1] = `${last} ${word}`;
    }
    const first = lead.trim() ? this.style.paint(leadInk, lead) : lead;
    wrapped.forEach((line, index) => {
      const indent = index === 0 ? first : ' '.repeat(lead.length);
      this.lines.push(indent + (ink ? this.style.paint(ink, line) : line));
    });
  }

  /** How many characters fit after an indent. */
  room(indent: number): number {
    return Math.max(MIN_TEXT_WIDTH, this.style.width - indent);
  }

  gap(): void {
    if (this.lines.at(-1)) this.lines.push('');
  }

  heading(text: string): void {
    this.gap();
    this.add('', text, 'bold');
  }

  /** Draws the first `limit` items, and counts the rest. */
  list<Item>(
    items: readonly Item[],
    limit: number,
    indent: string,
    draw: (item: Item) => void,
  ): void {
    const shown = items.length === limit + 1 ? items : items.slice(0, limit);
    shown.forEach((item) => draw(item));
    if (shown.length < items.length) this.add(indent, `… and ${items.length - limit} more`, 'dim');
  }

  /** A text beside its label. Without a text, nothing is drawn. */
  field(label: string, text: string | null | undefined, ink?: Ink): void {
    this.add(`    ${label}`.padEnd(LABEL_WIDTH), text ?? '', ink);
  }

  /** A list beside its label. */
  fields<Item>(
    label: string,
    items: readonly Item[],
    limit: number,
    draw: (lead: string, item: Item) => void,
  ): void {
    let lead = `    ${label}`.padEnd(LABEL_WIDTH);
    this.list(items, limit, UNDER_LABEL, (item) => {
      draw(lead, item);
      lead = UNDER_LABEL;
    });
  }

  get length(): number {
    return this.lines.length;
  }

  toString(): string {
    return `${this.lines.join('\n').trimEnd()}\n`;
  }
}
