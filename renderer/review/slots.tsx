import type { ReactNode } from 'react';

/** The left panel of the Review workspace. */
export const ReviewList = (): ReactNode => null;
/** Near the top of the inspector, in Compare and Review. */
export const Verdict = (): ReactNode => null;
