import type { Tone } from '../../core/model/charts';

export type BudgetProtocol = {
  requests: {
    /** Null when the unit that was shown can no longer be opened. */
    budget(argument: null): BudgetPage | null;
    reveal(place: LinePlace): void;
    chooseUnit(argument: null): void;
  };
  events: { changed: BudgetPage | null };
};

export interface LinePlace {
  uri: string;
  line: number;
}

/** Times are seconds, all finite. */
export interface BudgetPage {
  /** The document shown, for restoring the page after a reload. */
  uri: string;
  unit: string;
  /** Why there is nothing to draw, or what the drawing leaves out. */
  note: string | null;
  /** Every row is drawn to this scale. */
  axisSec: number;
  profiles: ProfileChart[];
  settings: { name: string; values: { text: string; origin: string; at: LinePlace | null }[] }[];
}

export interface ProfileChart {
  label: string;
  version: number;
  limit: string;
  /** Null when the limit is off, or its window never ends. */
  windowSec: number | null;
  rows: ModeRow[];
}

export interface ModeRow {
  label: string;
  description: string;
  cycle: string;
  verdict: string;
  tone: Tone;
  sum: string;
  blocks: Block[];
  /** The start that the limit refuses, or may refuse. */
  refusal: { sec: number; label: string } | null;
}

export interface Block {
  /** `blur` stands for more cycles than can be drawn. */
  kind: 'start' | 'run' | 'stop' | 'delay' | 'blur';
  label: string;
  fromSec: number;
  sec: number;
  /** Which start the block begins, from 1. */
  start: number | null;
}
