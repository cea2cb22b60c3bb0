import { ignoringColour } from '../documents/syntax/colour';
import type { Format } from '../format';
import { logFormats } from '../log';
import { loadTestFormat } from './config';
import { scrapeFormat } from './scrape';
import { summaryFormat } from './summaries';

export * from './documents';
export * from './errors';

/** Prow shows a failure as `{ "Failure" :0 ... :0}`, which opens like JSON and is plain text. */
const pastedFailureFormat: Format = {
  ...logFormats.at(-1)!,
  id: 'pasted-failure',
  recognises: ({ text }) => /^\s*\{\s*"Failure"\s*:\s*0\s+\[/.test(text),
};

export const measurementFormats: Format[] = [
  ...[summaryFormat, loadTestFormat, scrapeFormat].map(ignoringColour),
  pastedFailureFormat,
];
