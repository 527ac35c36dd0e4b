import type { ReactNode } from 'react';
import { MAX_SIDE } from '../../app/model/limits.ts';
import { formatRaw, leastPitch, pixelFormat, planLayout, type RawLayout } from '../../app/model/raw/layout.ts';
import { findPixelFormat, PIXEL_FORMAT_GROUPS } from '../../app/model/raw/pixel-formats.ts';
import type { Region } from '../../app/model/raw/regions.ts';
import { NumberField } from '../ui/NumberField.tsx';
import { Row } from '../ui/Row.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Switch } from '../ui/Switch.tsx';

interface Props {
  layout: RawLayout;
  onChange(raw: string): void;
}

const LISTED = Object.values(PIXEL_FORMAT_GROUPS).flat();
const FORMATS = [...new Set(LISTED.map((name) => pixelFormat(name).name))];
const LATER_PLANES = [1, 2, 3] as const;

/** The same format in the other byte order, if it has one. */
function twinOf(format: string): string | undefined {
  const twin = format.endsWith('be') ? format.replace(/be$/, 'le') : `${format.replace(/le$/, '')}be`;
  return findPixelFormat(twin)?.name;
}

function isValid(layout: RawLayout): boolean {
  try {
    return Boolean(planLayout(layout));
  } catch {
    return false;
  }
}

export function LayoutFields({ layout, onChange }: Props): ReactNode {
  const { regions } = pixelFormat(layout.format);
  const change = (changes: Partial<RawLayout>): void => onChange(formatRaw({ ...layout, ...changes }));
  /** Padding that suited the old format goes if the new one cannot have it. */
  const setFormat = (format: string): void => {
    const { width, height, offset } = layout;
    onChange(formatRaw(isValid({ ...layout, format }) ? { ...layout, format } : { format, width, height, offset }));
  };
  const side = (label: string, key: 'width' | 'height'): ReactNode => (
    <NumberField
      label={label}
      value={layout[key]}
      onChange={(value) => change({ [key]: value })}
      limits={[1, MAX_SIDE]}
      integer
    />
  );
  const padding = (label: string, key: Exclude<keyof RawLayout, 'format'>, usual: number | string): ReactNode => (
    <NumberField
      label={label}
      value={layout[key]}
      placeholder={String(usual)}
      onChange={(value) => change({ [key]: value })}
      onClear={() => change({ [key]: undefined })}
      limits={[0, Number.MAX_SAFE_INTEGER]}
      integer
    />
  );
  const twin = twinOf(layout.format);
  return (
    <>
      <Select label="Format" value={layout.format} options={FORMATS} name={String} onChange={setFormat} />
      {twin && (
        <Switch label="Big-endian" value={layout.format.endsWith('be')} onChange={() => change({ format: twin })} />
      )}
      <Row label="Size">
        {side('Width', 'width')}×{side('Height', 'height')}
      </Row>
      <Row label="Pitch" hint="Bytes from one row of the first plane to the next">
        {padding('Pitch', 'pitch', leastPitch(regions[0] as Region, layout.width))}
      </Row>
      <Row label="Rows" hint="The allocated height of the first plane">
        {padding('Rows', 'rows', layout.height)}
      </Row>
      <Row label="Offset" hint="Bytes before the first frame">
        {padding('Offset', 'offset', 0)}
      </Row>
      <Section title="Planes and frames" minor closed>
        {LATER_PLANES.filter((plane) => plane < regions.length).map((plane) => (
          <Row key={plane} label={`Plane ${plane}`} hint="Its own pitch, and its offset in the file">
            {padding(`Pitch of plane ${plane}`, `pitch${plane}`, 'pitch')}
            {padding(`Offset of plane ${plane}`, `offset${plane}`, 'offset')}
          </Row>
        ))}
        <Row label="Frame step" hint="Bytes from one frame to the next">
          {padding('Frame step', 'step', 'bytes')}
        </Row>
      </Section>
    </>
  );
}
