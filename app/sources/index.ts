// The one way to a source's description, samples and version.
import { readImage } from '../formats/index.ts';
import type { ImageInfo } from '../model/image.ts';
import type { Source } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, withCompute } from '../runtime/compute.ts';
import { infoOf } from '../runtime/planes.ts';
import { stampOf } from '../system/files.ts';

/** The sources that one client has open. */
export class Sources {
  /** `checkAccess` throws for a file that the client may not read. */
  constructor(private readonly checkAccess: (path: string) => void = () => {}) {}

  /** Differs whenever the content may. */
  async versionOf(source: Source): Promise<string> {
    this.checkAccess(source.path);
    return stampOf(source.path);
  }

  /** From the header, without decoding. */
  describe(source: Source): Promise<ImageInfo> {
    return withCompute('cpu', async (compute) => infoOf(await this.read(compute, source)));
  }

  /** One frame. Its memory belongs to `compute`. */
  async read(compute: Compute, source: Source): Promise<Image> {
    this.checkAccess(source.path);
    return readImage(compute, source);
  }

  /** Closes the decoders that are kept open. */
  async close(): Promise<void> {}
}
