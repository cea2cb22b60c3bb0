import { Flag, type Instant } from '../../model/records';
import type { Head, Sink } from '../format';
import { Line, scanText } from './scan';
import type { LineTime } from './scan/line-time';
import { DAY } from './scan/stamp';

/** Gives each record of a file its time, and tells the sink what the file shows of year and zone. */
export class FileTimes {
  /** Of the last record. */
  time: Instant = NaN;
  flags = 0;
  /** The record gave its time, or how long after boot it was. */
  isOwn = false;
  private bootTime: Instant = NaN;
  private hasNotedDate = false;
  private zone = NaN;
  private zoneLead = 0;
  private firstInHead: LineTime | undefined;

  constructor(
    private readonly head: Head,
    private readonly sink: Sink,
  ) {}

  advance(own: LineTime): void {
    if (Number.isNaN(own.value)) return this.infer(own);
    this.isOwn = true;
    this.time = own.value;
    this.flags = own.flags;
    this.bootTime = own.value - own.monotonic;
    if (!Number.isNaN(own.zone)) this.voteForZone(own.zone);
    if (this.hasNotedDate) return;
    const date = own.flags & Flag.noYear ? own.date : own.value;
    this.hasNotedDate = !Number.isNaN(date);
    if (this.hasNotedDate) this.sink.noteDate(date);
  }

  finish(): void {
    if (this.zoneLead > 0) this.sink.noteZone(this.zone);
  }

  private infer({ clock, monotonic }: LineTime): void {
    this.isOwn = !Number.isNaN(this.bootTime + monotonic);
    if (!Number.isNaN(clock)) return this.dateClock(clock);
    if (this.isOwn) this.time = this.bootTime + monotonic;
    if (!Number.isNaN(this.time)) this.flags |= Flag.borrowedTime;
  }

  /** Takes the day on which the clock lies nearest to the last time, so midnight is crossed. */
  private dateClock(clock: number): void {
    if (Number.isNaN(this.time)) {
      this.firstInHead ??= firstTime(this.head.text);
      this.time = this.firstInHead.value;
      this.flags = this.firstInHead.flags;
    }
    if (Number.isNaN(this.time)) return;
    this.time = Math.round((this.time - clock) / DAY) * DAY + clock;
    this.flags = (this.flags & Flag.noYear) | Flag.noZone;
  }

  /** A majority vote, since an old line that a program repeats can fit a zone by chance. */
  private voteForZone(zone: number): void {
    if (this.zoneLead === 0) this.zone = zone;
    this.zoneLead += zone === this.zone ? 1 : -1;
  }
}

function firstTime(text: string): LineTime {
  const line = new Line(false);
  text.split('\n').find((each) => !Number.isNaN(scanText(line, each).time.value));
  return line.time;
}
