// The verbs that only report on an image.

import type { Command } from 'commander';
import { rankFilters } from '../engine/rank-filters.ts';
import { framesOf } from '../engine/sequence.ts';
import {
  type ChannelSummary,
  findingsIn,
  findingsInWords,
  joinedSummary,
  MOST_LISTED_CHANNELS,
} from '../model/channel-summary.ts';
import { formatFigure, formatLevels } from '../model/figures.ts';
import { formatSize, type Pair } from '../model/geometry.ts';
import { channelLabel, channelNames, depthOf, type ImageInfo, summarise } from '../model/image.ts';
import { guessedCoding, isGuessed } from '../model/meaning.ts';
import type { Figure } from '../model/norms.ts';
import { stepSchemas } from '../model/steps.ts';
import { statisticsOf } from '../steps/statistics.ts';
import { everyChannelOf, summariesOf } from '../steps/summary.ts';
import { addInputOptions, firstFrameNotes, inputRecipe, readInput } from './files.ts';
import { addOptions, type Options } from './schema-options.ts';
import { formatTable } from './table.ts';
import { addVerb, runVerb } from './verb.ts';

const DIGITS = 7;

const cell = (figure: Figure): string => (figure === null ? 'none' : formatFigure(figure, DIGITS));

function rowOf({ name, min, max, mean, deviation, nan, infinite }: ChannelSummary): string[] {
  const levels = formatLevels({ min, max, mean }, DIGITS) ?? [min, max, mean].map(cell);
  return [name, ...levels, ...[deviation, nan, infinite].map(cell)];
}

function factsOf({ file, meaning }: ImageInfo): string[] {
  const coding = (['matrix', 'range', 'siting'] as const).flatMap((key) =>
    meaning.model === 'ycbcr' ? [[key, meaning[key] + (isGuessed(meaning, key) ? ' (assumed)' : '')]] : [],
  );
  const { format, raw, frames, orientation, colourTags, tags } = file ?? {};
  const facts = { format, layout: raw, frames, orientation, ...Object.fromEntries(coding), ...colourTags, ...tags };
  return Object.entries(facts).flatMap(([name, value]) => (value === undefined ? [] : `  ${name}: ${value}`));
}

function layerRows({ file }: ImageInfo): string[] {
  const { layers = [], layer: shown } = file ?? {};
  const rows = layers.map((layer) => [
    layer.name + (layer.name === shown ? ' (this one)' : ''),
    formatSize(layer),
    layer.channels.length > 4 ? String(layer.channels.length) : layer.channels.map(channelLabel).join(','),
    String(layer.frames),
  ]);
  return rows.length > 0 ? formatTable([['layer', 'size', 'channels', 'frames'], ...rows]) : [];
}

function colourOf(image: ImageInfo): object {
  const { meaning } = image;
  const assumed = meaning.model === 'ycbcr' ? guessedCoding(meaning) : undefined;
  return { ...meaning, profile: meaning.profile?.name, depth: depthOf(image), assumed };
}

function addInfo(program: Command): void {
  addInputOptions(addVerb(program, 'info <FILE>', 'describe a file and the range of its samples')).action(
    (path: string, options: Options) =>
      runVerb(
        options,
        async (run) => {
          const image = await readInput(run, inputRecipe(path, options));
          const isMany = channelNames(image).length > MOST_LISTED_CHANNELS;
          const channels = isMany
            ? (await summariesOf(run.compute, everyChannelOf(image))).map((figures) => ({
                ...figures,
                below: 0,
                above: 0,
              }))
            : (await statisticsOf(run.compute, image)).map(({ histogram: _, ...figures }) => figures);
          const summary = isMany ? findingsInWords(findingsIn(channels)) : undefined;
          const listed = isMany ? [joinedSummary(`all ${channels.length}`, channels)] : channels;
          const planes = image.planes.map(({ channels: names, type, width, height, pitch, subsampling }) => {
            return {
              name: names.join(names.length > 1 && image.meaning.model === 'data' ? ',' : ''),
              channels: names.length,
              channelNames: names,
              type,
              width,
              height,
              pitch,
              subsampling,
            };
          });
          const table = formatTable([
            ['channel', 'min', 'max', 'mean', 'deviation', 'NaN', 'Inf'],
            ...listed.map(rowOf),
          ]);
          const { width, height, notes, meaning } = image;
          const data =
            meaning.kind === 'colour'
              ? undefined
              : await (await import('./kind-facts.ts')).kindFacts(run.compute, image);
          return {
            json: {
              width,
              height,
              ...image.file,
              layers: image.file?.layers ?? [],
              planes,
              colour: colourOf(image),
              channels,
              ...data?.json,
              summary,
            },
            text: [
              `${path}: ${summarise(image)}`,
              ...factsOf(image),
              ...(data?.text ?? []),
              ...layerRows(image),
              ...table,
              ...(summary ? [`Of its channels: ${summary}.`] : []),
            ],
            notes,
          };
        },
        { showsKind: true },
      ),
  );
}

function addRankFilters(program: Command): void {
  const command = addVerb(program, 'rank-filters <FILE>', 'shift there and back with each filter, and rank the errors');
  const shift = stepSchemas.resize.shape.shift.unwrap().default([0.5, 0.5]).describe('how far to shift');
  addOptions(addInputOptions(command), { shift }).action((path: string, options: Options) =>
    runVerb(options, async (run) => {
      const recipe = inputRecipe(path, options);
      const image = await readInput(run, recipe);
      const filters = await rankFilters(run.compute, image, shift.parse(options.shift) as Pair);
      const rows = filters.map(({ name, rmse, maxAbs }) => [name, cell(rmse), cell(maxAbs)]);
      return {
        json: { filters },
        text: formatTable([['filter', 'RMS error', 'largest'], ...rows]),
        notes: [...image.notes, ...firstFrameNotes(framesOf(recipe.source, image))],
      };
    }),
  );
}

export function addInspectors(program: Command): void {
  addInfo(program);
  addRankFilters(program);
}
