/** A copy of a message or workspace in which every string field named `path` has been through `change`. */
export function mapPaths<Value>(value: Value, change: (path: string) => string): Value {
  if (Array.isArray(value)) return value.map((item) => mapPaths(item, change)) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const fields = Object.entries(value).map(([key, field]) => [
    key,
    key === 'path' && typeof field === 'string' ? change(field) : mapPaths(field, change),
  ]);
  return Object.fromEntries(fields);
}

export function pathsIn(value: unknown): string[] {
  const paths = new Set<string>();
  mapPaths(value, (path) => {
    paths.add(path);
    return path;
  });
  return [...paths];
}
