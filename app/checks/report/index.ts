// A report's folder: index.html, report.json and their pictures.
import { readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { namesByStatus, type Report } from '../../model/checks/results.ts';
import { makeFolder, writeAtomically } from '../../system/files.ts';
import { PICTURES_FOLDER } from '../suite/listing.ts';
import { htmlReport } from './html.ts';
import { junitReport } from './junit.ts';
import { PICTURE_NAME } from './pictures.ts';
import { DATA_FILE, PAGE_FILE } from './stale.ts';

export { writePictures } from './pictures.ts';

/** Makes the folder, and clears out what an earlier run put there, so that none of it passes for this run's. */
export async function beginReport(folder: string): Promise<void> {
  const pictures = join(folder, PICTURES_FOLDER);
  await makeFolder(pictures);
  const stale = (await readdir(pictures)).filter((name) => PICTURE_NAME.test(name)).map((name) => join(pictures, name));
  for (const path of [...stale, join(folder, PAGE_FILE), join(folder, DATA_FILE)]) await rm(path, { force: true });
}

export async function finishReport(folder: string, report: Report): Promise<void> {
  const pictures = new Set((await readdir(join(folder, PICTURES_FOLDER))).map((name) => `${PICTURES_FOLDER}/${name}`));
  await writeAtomically(join(folder, DATA_FILE), JSON.stringify({ ...namesByStatus(report.results), ...report }));
  await writeAtomically(
    join(folder, PAGE_FILE),
    htmlReport(report.results, (path) => pictures.has(path)),
  );
}

export async function writeJunit(path: string, { results }: Report): Promise<void> {
  await makeFolder(dirname(path));
  await writeAtomically(path, junitReport(results));
}
