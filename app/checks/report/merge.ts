// Joins the reports of a suite's shards.
import { join } from 'node:path';
import * as z from 'zod';
import { type Report, STATUSES } from '../../model/checks/results.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import { isSameFile } from '../../system/files.ts';
import { notA, readJsonText } from '../json-file.ts';
import { copyAtomically } from '../suite/baselines.ts';
import { exists } from '../suite/listing.ts';
import { digestOf, WHOLE } from '../suite/shards.ts';
import { beginReport } from './index.ts';
import { PICTURE_KINDS, picturePath } from './pictures.ts';
import { DATA_FILE } from './stale.ts';

const reportSchema = z.object({
  version: z.literal(1),
  digest: z.string(),
  shard: z.object({ index: z.int().min(0), count: z.int().min(1) }),
  results: z.array(z.looseObject({ name: z.string(), status: z.enum(STATUSES), reasons: z.array(z.string()) })).min(1),
});

async function readReport(folder: string): Promise<Report> {
  const path = join(folder, DATA_FILE);
  const { text } = await readJsonText(path, 'a report');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw notA('a report', path, `its JSON is faulty (${messageOf(error)})`);
  }
  const { data, error } = reportSchema.safeParse(json);
  const [issue] = error?.issues ?? [];
  if (issue) throw notA('a report', path, `at ${issue.path.join('.') || 'its top'}: ${issue.message}`);
  return data as unknown as Report;
}

/** Refuses anything but each shard of one suite, once: a lost shard may be the one that failed. */
function checkComplete(reports: Report[], folders: string[]): void {
  const [first] = reports as [Report];
  const { count } = first.shard;
  const seen = new Set<number>();
  for (const [place, { digest, shard }] of reports.entries()) {
    if (digest !== first.digest || shard.count !== count) {
      throw new UserError(
        'unmatched-reports',
        `${folders[place]} and ${folders[0]} are not shards of one run: their checks or shard counts differ.`,
      );
    }
    if (seen.has(shard.index))
      throw new UserError('unmatched-reports', `${folders[place]} repeats shard ${shard.index}/${count}.`);
    seen.add(shard.index);
  }
  if (digestOf(reports.flatMap(({ results }) => results)) !== first.digest) {
    throw new UserError(
      'unmatched-reports',
      `The reports do not cover the suite: there are ${seen.size} of its ${count} shards.`,
    );
  }
}

/** With a `target` folder, it copies the pictures there. */
export async function mergeReports(folders: string[], target?: string): Promise<Report> {
  const reports = await Promise.all(folders.map(readReport));
  checkComplete(reports, folders);
  if (target) {
    for (const folder of folders) {
      if (await isSameFile(folder, target))
        throw new UserError('output-is-input', `${target} is also an input; name another folder for the report.`, {
          path: target,
        });
    }
    await beginReport(target);
    for (const [place, { results }] of reports.entries()) {
      const shown = results.filter(({ status }) => status !== 'passed');
      for (const path of shown.flatMap(({ name }) => PICTURE_KINDS.map((kind) => picturePath(name, kind)))) {
        const source = join(folders[place] as string, path);
        if (await exists(source)) await copyAtomically(source, join(target, path));
      }
    }
  }
  const results = reports.flatMap((report) => report.results).sort((a, b) => (a.name < b.name ? -1 : 1));
  return { version: 1, digest: digestOf(results), shard: WHOLE, results };
}
