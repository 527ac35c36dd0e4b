import type { ReactNode } from 'react';
import { MOST_LISTED_CHANNELS } from '../../app/model/channel-summary.ts';
import { channelLabel } from '../../app/model/image.ts';
import { CODING_FACTS, isGuessed } from '../../app/model/meaning.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { SourceName } from '../parts/SourceName.tsx';
import { useStage } from '../parts/stages.ts';
import { imageLabel } from '../state/labels.ts';
import { asStored } from '../state/recipes.ts';
import { toggle, useViewing } from '../state/viewing.ts';
import { label } from '../ui/names.ts';
import { Section } from '../ui/Section.tsx';
import { Switch } from '../ui/Switch.tsx';

export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** The file that a recipe starts from, as it is stored. */
export function FileFacts({ recipe }: { recipe: Recipe | undefined }): ReactNode {
  const image = useStage(recipe && asStored(recipe))?.image;
  const orient = useViewing((viewing) => viewing.orient);
  if (!image?.file) return null;
  const { meaning, planes, file } = image;
  return (
    <Section title="File">
      <dl className="facts">
        <Fact name="Name">
          <SourceName source={file} />
        </Fact>
        <Fact name="Format">{file.raw ?? file.format.toUpperCase()}</Fact>
        <Fact name="Samples">{imageLabel(image)}</Fact>
        {(planes.length > MOST_LISTED_CHANNELS ? [] : planes).map(({ channels, width, height, pitch }) => (
          <Fact key={channels[0]} name={`Plane ${channels.map(channelLabel).join('')}`}>
            {width}×{height}, pitch {pitch}
          </Fact>
        ))}
        {meaning.model === 'ycbcr' &&
          CODING_FACTS.map((key) => (
            <Fact key={key} name={label(key)}>
              {label(meaning[key])} {isGuessed(meaning, key) && <span className="badge">assumed</span>}
            </Fact>
          ))}
        {Object.entries({ ...file.colourTags, ...file.tags }).map(([name, value]) => (
          <Fact key={name} name={label(name)}>
            {value}
          </Fact>
        ))}
      </dl>
      {Object.keys(file.colourTags).length > 0 && (
        <p className="hint">Colour tags change how it is shown, and no number.</p>
      )}
      {file.orientation !== 1 && (
        <Switch
          label={`Turn to EXIF orientation ${file.orientation}`}
          hint="Turns the view. Coordinates and samples stay as stored"
          value={orient}
          onChange={() => toggle('orient')}
        />
      )}
    </Section>
  );
}
