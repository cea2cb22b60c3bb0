import type { Format } from '../format';
import { binaryJournal } from './binary';
import { catJournal } from './cat';
import { exportJournal } from './export';
import { jsonJournal } from './json';
import { textJournal } from './text';
import { verboseJournal } from './verbose';

export { bootMarkers, type BootMarker } from './markers';

export const journalFormats: Format[] = [
  binaryJournal,
  exportJournal,
  jsonJournal,
  verboseJournal,
  textJournal,
  catJournal,
];
