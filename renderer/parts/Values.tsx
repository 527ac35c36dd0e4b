import type { ReactNode } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import { channelLabel } from '../../app/model/image.ts';
import { nitsOf } from '../../app/model/light.ts';
import type { Reading } from '../state/session.ts';
import { useViewing } from '../state/viewing.ts';
import { formatValue, valueName } from './channels.ts';

export function Labelled({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <span className="labelled">
      <span>{name}</span> <b>{children}</b>{' '}
    </span>
  );
}

/** Each channel's stored value under the probe: in full, unless `digits` limits floats. */
export function Values({ reading, digits }: { reading: Reading; digits?: number }): ReactNode {
  const hex = useViewing((viewing) => viewing.hex);
  // One plane of a picture has no luminance.
  const isPlane = reading.recipe.steps.some(({ op }) => op === 'plane');
  const nits = isPlane ? undefined : nitsOf(reading.image, reading.channels);
  return (
    <>
      {reading.channels.map(({ name, value }) => (
        <Labelled key={name} name={channelLabel(valueName(name, reading.image))}>
          {formatValue(value, reading.image, hex, digits)}
        </Labelled>
      ))}
      {nits !== undefined && <Labelled name="nits">{formatFigure(nits, 4)}</Labelled>}
    </>
  );
}
