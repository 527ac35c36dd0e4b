// Tiny clips, and what a full decode by ffmpeg makes of them.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { withCompute } from '../../app/runtime/compute.ts';
import { Sources } from '../../app/sources/index.ts';
import { planarBytes } from '../formats/support.ts';

/** Arguments are split at spaces. */
export const ffmpegIn = (cwd: string, line: string) =>
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...line.split(' ')], { cwd, encoding: 'latin1', stdio: 'pipe' });

/** Noise makes every frame differ from every other. */
export const pattern = (frames: number, size = '64x48') =>
  `-f lavfi -i testsrc2=s=${size}:r=25:d=${frames / 25},noise=alls=20:allf=t`;
export const OPEN_H264 = '-c:v libx264 -x264-params keyint=10:open-gop=1:bframes=3:scenecut=0:b-adapt=0';
export const OPEN_HEVC = '-c:v libx265 -x265-params log-level=none:keyint=10:open-gop=1:scenecut=0:b-adapt=0';

export const fullDecode = (path: string, stream = 0) =>
  ffmpegIn(
    '.',
    `-noautorotate -reinit_filter 0 -i ${path} -map 0:V:${stream} -fps_mode passthrough -noautoscale -f framemd5 -`,
  )
    .split('\n')
    .flatMap((line) => /^0,.* (\w{32})/.exec(line)?.[1] ?? []);

export async function withSources(work) {
  const sources = new Sources();
  const md5 = (source) =>
    withCompute('cpu', async (compute) =>
      createHash('md5')
        .update(await planarBytes(await sources.read(compute, source)))
        .digest('hex'),
    );
  return work(md5, sources).finally(() => sources.close());
}

export const childrenOf = (pid: number) =>
  readdirSync('/proc').filter((name) => {
    try {
      return /^\d+$/.test(name) && new RegExp(`\\) [^Z] ${pid} `).test(readFileSync(`/proc/${name}/stat`, 'latin1'));
    } catch {
      return false;
    }
  });
