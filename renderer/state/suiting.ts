// Which arrangement suits a file, going by what its samples are.
import { sameSize } from '../../app/model/geometry.ts';
import { colourChannelNames, type ImageInfo } from '../../app/model/image.ts';

/**
 * Whether the first is meant to lie over the second. Two label maps are meant to be compared, and one of them may not
 * have been recognised, so the second must be stored as a photo is and as the first is not.
 */
export function liesOver(labels: ImageInfo, photo: ImageInfo): boolean {
  const { kind } = labels.meaning;
  if ((kind !== 'labels' && kind !== 'mask') || photo.meaning.kind !== 'colour' || !sameSize(labels, photo))
    return false;
  if (photo.file?.format === 'jpeg' || photo.meaning.model === 'ycbcr') return true;
  if (photo.file?.palette) return false;
  const holdsIds = colourChannelNames(labels).length === 1;
  return colourChannelNames(photo).length > 1
    ? holdsIds || labels.file?.palette !== undefined
    : holdsIds && kind === 'labels';
}

/** A distance field is examined, and a field is made of anything else. */
export function distancePresetFor({ meaning }: ImageInfo, showing: string): string {
  if (meaning.kind === 'distance') return 'examine';
  return showing === 'examine' ? 'field' : showing;
}
