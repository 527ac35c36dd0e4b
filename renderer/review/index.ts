// Verdicts, and the review of a suite or of two folders.

import type { Feature } from '../parts/commands/registry.ts';
import { useChecks } from './checks.ts';
import { REVIEW_COMMANDS } from './commands.ts';
import { useFindings } from './findings.ts';
import { startReview } from './opening.ts';
import './review.css';

export { canUndoApproval, isApprovalLatest, undoApproval } from './approval.ts';
export { FolderSettingsDialog } from './FolderSettings.tsx';
export { openForReview } from './opening.ts';
export { ReviewList } from './ReviewList.tsx';
export { ReviewStart } from './ReviewStart.tsx';
export { SaveCheck } from './SaveCheck.tsx';
export { Verdict } from './Verdict.tsx';

export const REVIEW: Feature = { commands: REVIEW_COMMANDS, stores: [useChecks, useFindings], start: startReview };
