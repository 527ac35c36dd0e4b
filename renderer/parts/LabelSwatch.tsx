import type { ReactNode } from 'react';
import { triple } from '../../app/model/colour.ts';
import { type ImageInfo, RGB } from '../../app/model/image.ts';
import { colourOfLabel, type Label, labelChannels, labelOfColour, nameOfLabel } from '../../app/model/labels.ts';
import type { Reading } from '../state/session.ts';

export function LabelSwatch({ label, image }: { label: Omit<Label, 'pixels'>; image: ImageInfo }): ReactNode {
  return (
    <span className="swatch">
      <i style={{ background: `rgb(${colourOfLabel(label, image)})` }} />
      {nameOfLabel(label)}
    </span>
  );
}

/** The label under the probe, if the image has labels. */
export function ProbedLabel({ reading }: { reading: Reading | undefined }): ReactNode {
  if (reading?.image.meaning.kind !== 'labels' || reading.channels.length === 0) return null;
  const { image, channels } = reading;
  const sampleOf = (name: string | undefined): number => channels.find((each) => each.name === name)?.value ?? 0;
  const [first, ...others] = labelChannels(image);
  const label =
    others.length > 0
      ? labelOfColour(
          image,
          triple((c) => sampleOf(RGB[c])),
        )
      : { id: sampleOf(first) };
  return (
    <span className="labelled">
      <span>Label</span>{' '}
      <b>
        <LabelSwatch label={label} image={image} />
      </b>{' '}
    </span>
  );
}
