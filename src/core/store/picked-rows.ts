import { entryFor } from '../model/collections';
import type { RecordId } from '../model/records';
import type { BlobRef } from './layout';
import { StoredSegment, type Parse } from './segment';

/**
 * Some rows of a segment, as a segment of their own. It keeps only their cells, since finding fresh
 * memory for whole columns takes far longer than reading them.
 */
export class PickedRows extends StoredSegment {
  private readonly cells = new Map<BlobRef, object>();

  /** `rows` are in rising order. */
  constructor(
    private readonly whole: StoredSegment,
    private readonly rows: Uint16Array,
  ) {
    super(whole.firstId, whole.layout, whole.home, rows.length);
  }

  override idAt(row: number): RecordId {
    return this.firstId + this.rows[row]!;
  }

  override storedText(wanted: number): (row: number) => Buffer | undefined {
    const textAt = this.whole.storedText(wanted);
    return (row) => textAt(this.rows[row]!);
  }

  protected override loadCells<Value extends object>(blob: BlobRef, parse: Parse<Value>): Value {
    const { home, layout, rows } = this;
    const pick = (): Value => parse(home.packs.pick(home.pack, blob, layout.count, rows));
    return entryFor(this.cells, blob, pick) as Value;
  }
}
