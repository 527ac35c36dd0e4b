// A container or a service may have a memory limit of its own. `process.availableMemory` will not do for that: it counts
// the file cache as used, which soon fills any limit, and it overlooks the groups above this one.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const VERSIONS = [
  { entry: /^0::(.*)$/m, mount: '', limit: 'memory.max', used: 'memory.current', cache: /^(?:in)?active_file (\d+)/gm },
  {
    entry: /^\d+:(?:\w+,)*memory(?:,\w+)*:(.*)$/m,
    mount: 'memory',
    limit: 'memory.limit_in_bytes',
    used: 'memory.usage_in_bytes',
    cache: /^total_(?:in)?active_file (\d+)/gm,
  },
];
/** Version 1 writes "no limit" as a number above this. */
const NO_LIMIT = 2 ** 60;

/** A container hides the groups above its own, and a group has files only for the controllers that it uses. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

const withParents = (path: string): string[] =>
  path === dirname(path) ? [path] : [path, ...withParents(dirname(path))];

/** The least room under the limit of any control group that holds this process. */
export function freeInControlGroups(root = '/'): number {
  const memberships = textOf(join(root, 'proc/self/cgroup'));
  const rooms = VERSIONS.flatMap(({ entry, mount, ...files }) => {
    const own = entry.exec(memberships)?.[1];
    return (own ? withParents(own) : []).map((group) => {
      const read = (name: string): string => textOf(join(root, 'sys/fs/cgroup', mount, group, name));
      const limit = Number.parseInt(read(files.limit), 10);
      if (!(limit < NO_LIMIT)) return Infinity;
      const cached = [...read('memory.stat').matchAll(files.cache)].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
      return limit - Number(read(files.used)) + cached;
    });
  });
  return Math.min(...rooms);
}
