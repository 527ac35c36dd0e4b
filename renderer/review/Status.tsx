import { CircleCheck, CircleDashed, CircleMinus, CirclePlus, CircleX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../app/model/checks/results.ts';

const ICONS: Record<Status, LucideIcon> = {
  passed: CircleCheck,
  failed: CircleX,
  new: CirclePlus,
  missing: CircleMinus,
};

/** Each status has a shape as well as a colour. Without one there is no answer yet. */
export function StatusIcon({ status }: { status: Status | undefined }): ReactNode {
  const Icon = status ? ICONS[status] : CircleDashed;
  return <Icon className="status-icon" data-status={status} />;
}
