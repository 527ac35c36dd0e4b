// The native encoders that write straight into a file, typed. native/codecs/encoders.h says what each takes.
import type { Rect } from '../../model/geometry.ts';
import type { Primaries } from '../../model/meaning.ts';
import { addon, type Channel, type Plane } from '../../runtime/addon.ts';

interface Job {
  descriptor: number;
  primaries: Primaries | undefined;
}

interface TiffJob extends Job, Record<'rgb' | 'alpha' | 'premultiplied', boolean> {
  plane: Plane;
  orientation: number;
  profile: Uint8Array | undefined;
}

interface ExrJob extends Job, Record<'data' | 'display', Rect> {
  channels: { name: string; samples: Channel }[];
}

export const encoders = addon as unknown as {
  encodeTiff(job: TiffJob): Promise<void>;
  encodeExr(job: ExrJob): Promise<void>;
};
