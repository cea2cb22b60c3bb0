import type { SegmentFilter, Store } from './store';

/** A store in which searches find only these files. Ids, positions and the run's range stay. */
export function someFiles(whole: Store, isKept: (file: string) => boolean): Store {
  const narrow = <Some extends SegmentFilter>(filter: Some): Some => {
    const { file } = filter;
    // Named files stay a list, which the store looks up without a scan.
    if (file !== undefined && typeof file !== 'function') {
      return { ...filter, file: [file].flat().filter(isKept) };
    }

    return { ...filter, file: (path: string) => isKept(path) && (file?.(path) ?? true) };
  };
  return {
    whole,
    files: whole.files.filter(({ path }) => isKept(path)),
    range: whole.range,
    documents: (kind) => whole.documents(kind).filter(({ file }) => isKept(file)),
    select: (filter) => whole.select(narrow(filter)),
    selectInFileOrder: (filter) => whole.selectInFileOrder(narrow(filter)),
    search: async (query) => (await whole.search(query)).filter((id) => isKept(whole.row(id).file)),
    selectColumns: (filter) => whole.selectColumns(narrow(filter)),
    distinct: (field, filter) => whole.distinct(field, narrow(filter)),
    find: (filter) => whole.find(narrow(filter)),
    segments: (filter = {}) => whole.segments(narrow(filter)),
    row: (id) => whole.row(id),
    read: (ids) => whole.read(ids),
    readTexts: (ids) => whole.readTexts(ids),
    readLines: (file, from, to) => whole.readLines(file, from, to),
    readBytes: (file, offset, length) => whole.readBytes(file, offset, length),
    resolveTime: (file, time, flags) => whole.resolveTime(file, time, flags),
    isZoneAssumed: (file) => whole.isZoneAssumed(file),
  };
}
