// The addon's kernels for verdicts, typed. native/checks/checks.h says what each computes.

import type { Pair } from '../model/geometry.ts';
import type { Interval } from '../model/samples.ts';
import { addon, type Channel, type Plane } from '../runtime/addon.ts';

interface Planes<View> {
  actual: View;
  reference: View;
}
type Masked = { mask: Plane | undefined };

interface CheckKernels {
  markChanges(
    job: Planes<Plane> & Masked & { wanted: number; subsampling: Pair; clear: boolean; map: Plane },
  ): Promise<void>;
  perceive(
    job: Planes<Plane> & { range: Interval; threshold: number; antialiasing: boolean; map: Plane },
  ): Promise<void>;
  findRegions(job: { map: Plane; counts: Plane; regions: Plane }): Promise<void>;
  ssim(job: Planes<Channel> & Masked & { range: Interval; totals: Plane }): Promise<void>;
  paintChanges(job: Masked & { backdrop: Channel; range: Interval; map: Plane; target: Plane }): Promise<void>;
}

export const kernels: CheckKernels = addon as unknown as CheckKernels;
