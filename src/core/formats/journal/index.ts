import type { Format } from '../format';
import { binaryJournal } from './binary';
import { exportJournal } from './export';
import { jsonJournal } from './json';
import { textJournal } from './text';

export { bootMarkers, type BootMarker } from './markers';

export const journalFormats: Format[] = [binaryJournal, exportJournal, jsonJournal, textJournal];
