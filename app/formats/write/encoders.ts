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

interface JpegJob extends Pick<Job, 'descriptor'>, Record<'across' | 'down' | 'quality', number> {
  planes: readonly Plane[];
  profile: Uint8Array | undefined;
  exif: Uint8Array | undefined;
}

export const encoders = addon as unknown as {
  encodeJpeg(job: JpegJob): Promise<void>;
  encodeTiff(job: TiffJob): Promise<void>;
  encodeExr(job: ExrJob): Promise<void>;
};
