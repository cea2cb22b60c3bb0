import { race, runProbe } from '../measure.mjs';
import { ratio, size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const { files, bytes, records } = await inputs.audit();
  const reader = (name) => () => runProbe('audit-readers.ts', [name, files[0]]);
  const [scanner, ndjson] = race({ runs, records }, reader('scanner'), reader('ndjson'));
  const speed = `${size(bytes / scanner.seconds)}/s`;
  return [ratio(`CPU time of the audit scanner (${speed}), against ndjson`, scanner, ndjson)];
}
