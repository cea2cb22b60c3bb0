/** A copy of plain data with every string value changed. */
export function mapText<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === 'string') return change(data) as Data;
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map((item: unknown) => mapText(item, change)) as Data;
  const entries = Object.entries(data).map(([key, value]) => [key, mapText(value, change)]);
  return Object.fromEntries(entries) as Data;
}
