// Where a recipe's first image comes from. Beyond this file, only providers know what a source is.
import * as z from 'zod';

export const sourceSchema = z.strictObject({
  path: z.string().min(1),
  /** The layout of a raw file, such as `nv12:1920x1080,pitch=2048`. */
  raw: z.string().optional(),
  frame: z.int().min(0).optional(),
  layer: z
    .string()
    .min(1)
    .optional()
    .describe('an EXR layer, an array in an archive, a mip level or a further picture'),
  axes: z
    .string()
    .regex(/^(?!.*(.).*\1)[nchw]+$/i, 'expected the letters n, c, h and w, each at most once, as in nchw or hwc')
    .optional()
    .describe("what an array's axes are: n frames, c channels, h rows, w columns; as in nchw, nhwc, chw or hwc"),
});
export type Source = z.infer<typeof sourceSchema>;

/** Equal for sources that change together, such as the frames of one file. Versions and change events go by it. */
export const sourceId = ({ path }: Source): string => path;

/** Equal for sources that give the same image. */
export const sourceKey = ({ path, raw, frame = 0, layer, axes }: Source): string =>
  JSON.stringify([path, raw, frame, layer, axes]);

/** For sentences. */
export const sourceName = ({ path }: Source): string => path;

/** For lists and headers. */
export const shortName = (source: Source): string => sourceName(source).split(/[\\/]/).at(-1) as string;

/** The files on disk that a source reads. */
export const filesOfSource = ({ path }: Source): string[] => [path];
