import { bodyIn, objectDocuments, withoutCredentials } from '../../../src/core/formats/documents';
import type { ColumnStore } from '../../../src/core/store/column-store';
import { passageText } from '../../../src/core/formats/documents';

const PASSAGES = new Set(['failure', 'output']);
const PLACES = new Set(['id', 'file', 'line', 'path', 'text', 'prefixLine']);

/** What was made of a file, less where in it each thing lies. */
export async function readingOf(store: ColumnStore, file: string) {
  const { layout, info } = store.file(file)!;
  const kinds = layout.parts.flatMap((part) => Object.keys(part.documents));
  const documents = structuredClone(kinds.flatMap((name) => store.documents({ name })));
  for (const { data, ...place } of kinds.includes(objectDocuments.name) ? documents : []) {
    if (place.file !== file || data.body) continue;
    const [syntax, offset, length] = data.text;
    const text = (await store.readBytes(file, offset, length)).toString();
    data.body = withoutCredentials(bodyIn(syntax, text), data.kind);
  }
  const reading = {
    format: info.format,
    reader: layout.formatId,
    problems: info.problems.map(({ message }) => message),
    records: await store.readLines(file, 1, Infinity),
    documents: documents.filter((document) => document.file === file),
  };
  return JSON.parse(
    JSON.stringify(reading, (key, value) =>
      PLACES.has(key) ? undefined : PASSAGES.has(key) ? passageText(value) : value,
    ),
  ) as typeof reading;
}
