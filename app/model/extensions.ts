// The extensions of image files, in lower case. Content decides a file's format; these only say which files to try.
export const CONTAINER_EXTENSIONS = {
  png: ['png', 'apng'],
  jpeg: ['jpg', 'jpeg', 'jpe', 'jfif'],
  tiff: ['tif', 'tiff', 'btf', 'tf8'],
  exr: ['exr'],
  webp: ['webp'],
  bmp: ['bmp', 'dib'],
  pnm: ['pbm', 'pgm', 'ppm', 'pnm'],
  pfm: ['pfm'],
  flo: ['flo'],
  npy: ['npy'],
  npz: ['npz'],
  safetensors: ['safetensors'],
  y4m: ['y4m'],
  mp4: ['mp4', 'm4v', 'mov'],
  matroska: ['mkv', 'webm'],
  avi: ['avi'],
  ts: ['ts', 'm2ts', 'mts'],
  ivf: ['ivf'],
  h264: ['h264', '264', 'avc'],
  hevc: ['hevc', 'h265', '265'],
  obu: ['obu'],
  avif: ['avif'],
  heif: ['heic', 'heif', 'hif'],
  jxl: ['jxl'],
  gif: ['gif'],
  qoi: ['qoi'],
  dds: ['dds'],
  ktx2: ['ktx2'],
  hdr: ['hdr', 'rgbe'],
  dpx: ['dpx'],
  pam: ['pam'],
  tga: ['tga', 'targa'],
  dng: ['dng'],
} as const;

export const RAW_EXTENSIONS: readonly string[] =
  'raw bin yuv i420 yv12 nv12 nv21 nv16 nv24 p010 p016 p210 yuyv yuy2 uyvy v210 rgb bgr rgba bgra gray grey'.split(' ');

export const IMAGE_EXTENSIONS: readonly string[] = [...Object.values(CONTAINER_EXTENSIONS).flat(), ...RAW_EXTENSIONS];
export const WRITABLE_EXTENSIONS: readonly string[] =
  'png jpg jpeg tif tiff exr pfm pgm ppm flo npy y4m yuv raw bin'.split(' ');
