// Picks a file's layer and an array's axes.
import { LayoutGrid } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { useStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { asStored, comparisonOf } from '../state/recipes.ts';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { filesRead, readBy } from './subject.ts';

const USUAL_AXES = [
  ['hw', 'wh'],
  ['chw', 'hwc', 'nhw', 'hwn', 'whc'],
  ['nchw', 'nhwc', 'cnhw', 'hwcn'],
];

export function LayerPanel(): ReactNode {
  const source = useDocument((document) => filesRead(document)[0]?.source);
  const isCompared = useDocument((document) => comparisonOf(document) !== undefined);
  const whole = useStage(
    source && asStored({ source: { ...source, layer: undefined, axes: undefined, frame: undefined } }),
  );
  const guessed = useStage(source && asStored({ source: { ...source, axes: undefined, frame: undefined } }));
  const [layers = [], axes] = [whole?.image.file?.layers, guessed?.image.file?.axes];
  // What the user has chosen shows even where it no longer fits, so that it can be taken back.
  const [hasLayers, hasAxes] = [layers.length > 1 || source?.layer, (axes && axes.length > 2) || source?.axes];
  if (!source || !(hasLayers || hasAxes)) return null;
  return (
    <Section title={hasLayers ? 'Layers' : 'Tensor'} aside={<CommandIcon id="contact-sheet" icon={LayoutGrid} />}>
      {hasLayers && (
        <Select<string>
          label="Layer"
          options={layers.map(({ name }) => name)}
          name={String}
          unset={isCompared ? 'All layers' : `${layers[0]?.name} (main)`}
          value={source.layer}
          onChange={(layer: string | undefined) => readBy({ layer })}
        />
      )}
      {hasAxes && (
        <Select<string>
          label="Axes"
          hint="N is the batch, C the channels, H the rows and W the columns"
          options={USUAL_AXES[(axes?.length ?? 4) - 2] ?? []}
          name={(letters) => letters.toUpperCase()}
          unset={axes ? `${axes.toUpperCase()} (assumed)` : 'Automatic'}
          value={source.axes}
          onChange={(chosen: string | undefined) => readBy({ axes: chosen })}
        />
      )}
    </Section>
  );
}
