import { Flag, type Instant } from '../../../model/records';
import { inYearNear, MINUTE, type Stamp } from './stamp';

const ZONE_STEP = 15 * MINUTE;
const WIDEST_ZONE = 14 * 60 * MINUTE;
const NEAREST_WESTERN_ZONE = -3 * 60 * MINUTE;
/** How far apart two stamps of one moment may be. */
const SAME_MOMENT = 2000;

/** Settles a line's time from its stamps, which arrive outermost first. */
export class LineTime {
  value: Instant = NaN;
  flags = 0;
  /** Milliseconds after midnight, from a stamp with no date. */
  clock = NaN;
  /** Milliseconds after boot. */
  monotonic = NaN;
  /** Minutes east of UTC of the local clock, where two stamps show it. */
  zone = NaN;
  /** An inner stamp that has the year which the outer one lacks. */
  date: Instant = NaN;
  /** What a journal entry's own header says, on whichever clock. It shows the entries' order. */
  entry = NaN;
  private hasFraction = false;
  private isTimeOfPrinting = false;

  reset(): void {
    this.value = this.clock = this.monotonic = this.zone = this.date = this.entry = NaN;
    this.flags = 0;
    this.isTimeOfPrinting = false;
  }

  /** A CI prefix says when a line was printed, which may be long after it was logged. */
  takePrinted(stamp: Stamp): void {
    this.take(stamp);
    this.isTimeOfPrinting = true;
  }

  /** Whatever wraps a journal entry only says when it was printed, and so in which year. */
  takeEntry(stamp: Stamp): void {
    const isDated = !Number.isNaN(this.value) && !(this.flags & Flag.noYear);
    if (isDated && stamp.flags & Flag.noYear) this.date = inYearNear(stamp.time, this.value);
    this.entry = stamp.time;
    this.adopt(stamp, stamp.time, stamp.flags);
  }

  take(stamp: Stamp): void {
    if (Number.isNaN(this.value)) return this.adopt(stamp, stamp.time, stamp.flags);

    const lacksYear = (this.flags & Flag.noYear) !== 0;
    const innerLacksYear = (stamp.flags & Flag.noYear) !== 0;
    const innerIsLocal = (stamp.flags & Flag.noZone) !== 0;
    const inner = innerLacksYear && !lacksYear ? inYearNear(stamp.time, this.value) : stamp.time;
    const outer = lacksYear && !innerLacksYear ? inYearNear(this.value, inner) : this.value;
    const lead = inner - outer;
    const shift = Math.round(lead / ZONE_STEP) * ZONE_STEP;
    const rest = lead - shift;
    const agrees = Math.abs(shift) <= WIDEST_ZONE && Math.abs(rest) < SAME_MOMENT;

    if (this.isTimeOfPrinting) {
      const isLive = innerIsLocal
        ? lead > -SAME_MOMENT || (agrees && shift <= NEAREST_WESTERN_ZONE)
        : lead > 0;
      if (!isLive) this.adopt(stamp, inner, lacksYear ? stamp.flags : stamp.flags & ~Flag.noYear);
      return;
    }
    if (!agrees) return;
    if ((stamp.flags ^ this.flags) & Flag.noZone) {
      this.zone = (innerIsLocal ? 0 + shift : 0 - shift) / MINUTE;
    }
    if (lacksYear && !innerLacksYear) this.date = inner;
    if (!this.hasFraction && rest > 0 && rest < 1000) {
      this.value += rest;
      this.hasFraction = true;
    }
  }

  private adopt(stamp: Stamp, time: Instant, flags: number): void {
    this.value = time;
    this.flags = flags;
    this.hasFraction = stamp.fractionDigits > 0;
    this.isTimeOfPrinting = false;
  }
}
