// Makes the file that would become a baseline. A check of one frame, region or channel changes only that part of it.

import { createReadStream } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Evaluator } from '../../engine/evaluator.ts';
import { frameRecipes, framesOf } from '../../engine/sequence.ts';
import { containerNamed, extensionOf } from '../../formats/containers.ts';
import { isWritable, writeImage } from '../../formats/writing.ts';
import { type Check, fileOf, withFile } from '../../model/checks/results.ts';
import { UserError } from '../../model/errors.ts';
import { wholeOf } from '../../model/geometry.ts';
import { channelNames, channelOf, type Extent, type FileInfo, resolveChannel, summarise } from '../../model/image.ts';
import { ALL_CHANNELS, channelStoredAs, layersWithChannel } from '../../model/layers.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Source } from '../../model/source.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { combine, combinePlanes, cropUnder, mapPlanes } from '../../runtime/planes.ts';
import { makeFolder, writeAtomically } from '../../system/files.ts';
import { judgeFrame } from '../frame.ts';
import { exists } from './listing.ts';

export interface Candidate {
  path: string;
  /** Outside the check's region or channel, it has the old baseline's samples. */
  keepsRest: boolean;
}

/** The frames that a baseline should hold. */
interface Frames {
  count: number;
  at(compute: Compute, frame: number): Promise<Image>;
}

export const unfitBaseline = (path: string, text: string): UserError => new UserError('unfit-baseline', text, { path });

const asStored = (source: Source): Recipe => ({ source, steps: [] });

/** A path in `folder` that ends as the baseline's does, since a raw file's layout may come from its name and folder. */
async function standIn(folder: string, baseline: string): Promise<string> {
  const parent = join(folder, basename(dirname(baseline)));
  await makeFolder(parent);
  return join(parent, basename(baseline));
}

async function fileInfoOf(evaluator: Evaluator, source: Source): Promise<FileInfo> {
  return (await evaluator.describe(asStored(source))).file as FileInfo;
}

async function framesIn(evaluator: Evaluator, recipe: Recipe): Promise<Frames> {
  const count = framesOf(recipe.source, await evaluator.describe(recipe));
  const recipeAt = count > 1 ? await frameRecipes(evaluator, recipe) : () => recipe;
  return { count, at: (compute, frame) => evaluator.on(compute).evaluate(recipeAt(frame)) };
}

async function withPart(compute: Compute, old: Image, fresh: Image, { options }: Check): Promise<Image> {
  const { roi = wholeOf(old), channel } = options;
  const planes = await mapPlanes(old, async (plane) => {
    const copy = compute.plane(plane);
    await combinePlanes(compute, [plane], copy);
    return copy;
  });
  const result = { ...fresh, planes };
  for (const name of channel === undefined ? channelNames(old) : [resolveChannel(old, channel)]) {
    await combine(compute, [cropUnder(channelOf(fresh, name), roi)], cropUnder(channelOf(result, name), roi));
  }
  return result;
}

/** The old frames with the check's region or channel replaced, if they are of a kind. That may be just `fresh`. */
async function mergedFrames(evaluator: Evaluator, check: Check, fresh: Frames): Promise<Frames | undefined> {
  const { actual, reference, options } = check;
  if ((options.roi ?? options.channel) === undefined || reference.steps.length > 0) return undefined;
  // An absent or damaged baseline has nothing to keep.
  const before = await evaluator.describe(reference).catch(() => undefined);
  if (!before || summarise(before) !== summarise(await evaluator.describe(actual))) return undefined;
  const old = await framesIn(evaluator, reference);
  if (old.count !== fresh.count) return undefined;
  const both = async (compute: Compute, frame: number): Promise<{ actual: Image; reference: Image }> => {
    const actual = await fresh.at(compute, frame);
    return { actual, reference: await withPart(compute, await old.at(compute, frame), actual, check) };
  };
  for (let frame = 0; frame < old.count; frame++) {
    const same = await evaluator.compute.scoped(
      async (compute) => (await judgeFrame(compute, await both(compute, frame), {})).verdict.pass,
    );
    if (!same) return { count: old.count, at: async (compute, index) => (await both(compute, index)).reference };
  }
  return fresh;
}

/** In the baseline's format. The first frame is read back, to prove that the format loses nothing. */
async function writeFrames(evaluator: Evaluator, frames: Frames, check: Check, path: string): Promise<Source> {
  const { compute } = evaluator;
  const [baseline, { raw }] = [fileOf(check.reference), check.reference.source];
  const container = containerNamed(baseline);
  if (container && !isWritable(container)) {
    const text = `${baseline} would have to be written anew to take only what was checked, and ${container.label} is read-only.`;
    throw unfitBaseline(baseline, text);
  }
  const first = await frames.at(compute, 0);
  await writeImage(
    compute,
    first,
    path,
    { exact: true, to: container ? undefined : raw?.replace(/:\d+x\d+/i, '') },
    frames,
  );
  const written = { ...withFile(check.reference, path).source, frame: 0 };
  const copy = await evaluator.evaluate(asStored(written));
  const [loss] = (await judgeFrame(compute, { actual: first, reference: copy }, {})).verdict.reasons;
  if (loss) throw unfitBaseline(baseline, `${baseline} cannot hold the result exactly. ${loss}`);
  return written;
}

/** Exactly these bytes of a file. A raw file may lack the padding after its last frame, which reads as zeros. */
async function* bytesOf(path: string, { position, bytes }: Extent): AsyncGenerator<Buffer> {
  if (bytes === 0) return;
  const stream = createReadStream(path, { start: position, end: position + bytes - 1, highWaterMark: 2 ** 20 });
  yield* stream;
  yield Buffer.alloc(bytes - stream.bytesRead);
}

/** Where a frame lies in the baseline or, if it is the next one, where it would. */
async function slotFor(evaluator: Evaluator, { source }: Recipe, frame: number, frames: number): Promise<Extent> {
  const { path, extent } = await fileInfoOf(evaluator, { ...source, frame: Math.min(frame, frames - 1) });
  if (extent) return frame < frames ? extent : { position: extent.position + extent.bytes, bytes: 0 };
  const text = `Only in a raw or Y4M file can one frame be replaced; approve a check of all of ${path}.`;
  throw unfitBaseline(path, text);
}

/** The baseline's own bytes, with those of the donor's frame in the slot. */
async function splice(baseline: string, slot: Extent, donor: FileInfo, path: string): Promise<void> {
  async function* bytes(): AsyncGenerator<Buffer> {
    yield* bytesOf(baseline, { position: 0, bytes: slot.position });
    yield* bytesOf(donor.path, donor.extent as Extent);
    yield* createReadStream(baseline, { start: slot.position + slot.bytes, highWaterMark: 2 ** 20 });
  }
  await writeAtomically(path, bytes(), { sync: false });
}

/** A region or a channel is merged into an OpenEXR baseline with all the channels of its layers. */
async function inAllChannels(evaluator: Evaluator, check: Check): Promise<Check> {
  const { actual, reference, options } = check;
  if ((options.roi ?? options.channel) === undefined || actual.steps.length + reference.steps.length > 0) return check;
  const { format, layers } = await fileInfoOf(evaluator, actual.source);
  if (format !== 'exr' || !layers || (actual.source.layer ?? reference.source.layer) !== undefined) return check;
  const [owner, other] = options.channel === undefined ? [] : layersWithChannel(layers, String(options.channel));
  if (other || (owner && !channelStoredAs(owner, String(options.channel)))) return check;
  const all = ({ source }: Recipe): Recipe => asStored({ ...source, layer: ALL_CHANNELS });
  return { ...check, actual: all(actual), reference: all(reference) };
}

/** The actual file itself where that will do, and else a new file in `folder`. */
export async function makeCandidate(evaluator: Evaluator, given: Check, folder: string): Promise<Candidate> {
  const check = await inAllChannels(evaluator, given);
  const { actual, reference } = check;
  const [from, to] = [fileOf(actual), fileOf(reference)];
  const stepsAlike = isDeepStrictEqual(actual.steps, reference.steps);
  if (!stepsAlike && reference.steps.length > 0) {
    throw unfitBaseline(to, `The baseline is computed from ${to}, so there is no file to replace.`);
  }
  if (check.options.frameOffset)
    throw unfitBaseline(to, `The check has a frame offset, so its frames would take the wrong places in ${to}.`);
  const fresh = await framesIn(evaluator, stepsAlike ? asStored(actual.source) : actual);
  const merged = await mergedFrames(evaluator, check, fresh);
  const frames = merged ?? fresh;
  const copies =
    frames === fresh &&
    stepsAlike &&
    extensionOf(from) === extensionOf(to) &&
    actual.source.raw === reference.source.raw;
  const write = async (): Promise<Source> =>
    writeFrames(evaluator, frames, check, await standIn(join(folder, 'written'), to));
  const ours = await fileInfoOf(evaluator, actual.source);

  const { frame } = reference.source;
  const isStill = !frame && ours.frames === 1 && !ours.extent;
  let held = 0;
  if (frame !== undefined && (await exists(to))) {
    // A still may replace a damaged file. A damaged clip may have frames worth keeping.
    const old = await fileInfoOf(evaluator, { ...reference.source, frame: 0 }).catch((error: unknown) =>
      isStill ? undefined : Promise.reject(error),
    );
    held = old?.frames ?? 0;
  }
  if (!frame && held <= 1) {
    const path = copies && fresh.count === ours.frames && !ours.member ? from : (await write()).path;
    return { path, keepsRest: Boolean(merged) };
  }

  const index = frame ?? 0;
  if (index > held) {
    throw unfitBaseline(
      to,
      `${to} has no frame ${index - 1} for frame ${index} to follow; approve a check of all its frames first.`,
    );
  }
  const slot = await slotFor(evaluator, reference, index, held);
  const donor = copies && ours.extent ? ours : await fileInfoOf(evaluator, await write());
  const path = await standIn(join(folder, 'spliced'), to);
  await splice(to, slot, donor, path);
  const spliced = await fileInfoOf(evaluator, withFile(reference, path).source).catch(() => undefined);
  if (spliced?.frames !== Math.max(held, index + 1) || spliced.extent?.bytes !== donor.extent?.bytes) {
    throw unfitBaseline(
      to,
      `The new frame is stored otherwise than the frames of ${to}; approve a check of all of them.`,
    );
  }
  return { path, keepsRest: Boolean(merged) };
}
